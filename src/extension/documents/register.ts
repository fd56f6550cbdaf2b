import * as vscode from 'vscode';
import type { CauseId } from '../../core/model/cause';
import type { Origin } from '../../core/model/origin';
import type { ObjectRef } from '../../core/model/ref';
import { anchorOf, REFERENCE_PAGE } from '../../core/report/reference';
import type { CommandArgument } from '../engine/address';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { pickRollout } from '../panel/rollout-picker';

const SCHEME = 'watchglass';

/** Read-only documents: an object's YAML, the log behind a piece of evidence, two revisions, and the causes. */
export function register(sessions: Sessions, { extensionUri }: vscode.ExtensionContext): vscode.Disposable[] {
  const texts = new Map<string, string>();
  const changed = new vscode.EventEmitter<vscode.Uri>();

  function publish({ label }: Session, path: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${label.replaceAll('/', '_')}/${path}` });
    texts.set(uri.toString(), text);
    changed.fire(uri);
    return uri;
  }

  async function openDiff(session: Session, workload: ObjectRef): Promise<void> {
    const { before, after } = await session.call('revisionDiff', workload);
    const { kind, namespace, name } = workload;
    const sides = [before, after].map(({ revision, text }) =>
      publish(session, `${namespace}/${name}.${kind.toLowerCase()}.revision-${revision}.yaml`, text),
    );
    const title = `${name}: revision ${before.revision} ↔ ${after.revision}`;
    await vscode.commands.executeCommand('vscode.diff', ...sides, title, { viewColumn: vscode.ViewColumn.Beside });
  }

  async function open(session: Session, origin: Origin, viewColumn?: vscode.ViewColumn): Promise<void> {
    const { text, line } = await session.call('document', origin);
    const uri = publish(session, pathOf(origin), text);
    const editor = await vscode.window.showTextDocument(uri, { viewColumn, preview: true });
    const { range } = editor.document.lineAt(Math.min(line, editor.document.lineCount) - 1);
    if (line > 1 || origin.type === 'log') editor.selection = new vscode.Selection(range.start, range.end);
    editor.revealRange(range, vscode.TextEditorRevealType.InCenter);
  }

  return [
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) => texts.get(uri.toString()) ?? '# Open it again from the Watchglass sidebar.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => texts.delete(uri.toString())),
    command('openYaml', async (argument: CommandArgument) => {
      const target = await pickRollout(sessions, argument, 'Open YAML');
      if (target) await open(target.session, { type: 'field', object: target.object, path: [] });
    }),
    // For the panel, and not in the palette.
    command('_openEvidence', (session: Session, origin: Origin) => open(session, origin, vscode.ViewColumn.Beside)),
    command('_openDiff', openDiff),
    command('_openCause', (cause: CauseId) => {
      const page = vscode.Uri.joinPath(extensionUri, REFERENCE_PAGE).with({ fragment: anchorOf(cause) });
      return vscode.commands.executeCommand('markdown.showPreviewToSide', page);
    }),
  ];
}

function pathOf(origin: Origin): string {
  if (origin.type === 'log') return `${origin.pod.namespace}/${origin.pod.name}.${origin.container}.log`;
  if (origin.type !== 'field') return 'evidence.txt';
  const { kind, namespace = 'cluster', name } = origin.object;
  return `${namespace}/${name}.${kind.toLowerCase()}.yaml`;
}
