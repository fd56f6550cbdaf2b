// VS Code offers no quick fix in a read-only editor. The markers' fixes are therefore lenses too, and the Quick Fix key
// opens a pick of every provider's actions.
import * as vscode from 'vscode';
import { oneLine } from '../../core/util/format';
import { toCopy, type FixView } from '../../protocol/fix';
import type { LogMarker } from '../../protocol/logs';
import { pickOne } from '../ask';
import { command } from '../engine/commands';
import { userShell } from '../fixes/settings';
import { inertLabel } from '../plain-text';
import type { LogDocument } from './log-document';

const ACTIONS = ['probe', 'diagnose'] as const;

export function registerQuickFixes(
  selector: vscode.DocumentSelector,
  logOf: (document: vscode.TextDocument) => LogDocument | undefined,
): vscode.Disposable[] {
  /** The cluster's own diagnosis knows more than any line, so its fixes are offered on each. */
  async function provideCodeActions(
    document: vscode.TextDocument,
    { start, end }: vscode.Range,
  ): Promise<vscode.CodeAction[]> {
    const log = logOf(document);
    if (!log) return [];
    const markers = log.shown.markers.filter(({ line }) => line >= start.line && line <= end.line);
    const fixes = log.isStopped ? [] : await log.session.call('fixesOf', log.target.object).catch(() => []);
    const ofMarkers = (action: LogMarker['action'] & string): vscode.Command[] =>
      markers.some((marker) => marker.action === action) ? [commandOf(action, log)] : [];
    // A cut is the route's doing, so on its line the probe comes before the workload's fixes.
    return [...ofMarkers('probe'), ...fixes.map((fix) => fixCommand(fix, log)), ...ofMarkers('diagnose')].map(
      (command) => Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix), { command }),
    );
  }

  /** One of each kind. None on the last line, which changes at every reconnect. */
  function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const log = logOf(document);
    return ACTIONS.flatMap((action) => {
      const marker = log?.shown.markers.slice(0, -1).find((each) => each.action === action);
      if (!log || !marker) return [];
      const fix = { title: 'Fix…', command: 'watchglass.fix', arguments: [log.address] };
      return [commandOf(action, log), ...(action === 'diagnose' ? [fix] : [])].map(
        (each) => new vscode.CodeLens(new vscode.Range(marker.line, 0, marker.line, 0), each),
      );
    });
  }

  const providedCodeActionKinds = [vscode.CodeActionKind.QuickFix];
  return [
    vscode.languages.registerCodeActionsProvider(selector, { provideCodeActions }, { providedCodeActionKinds }),
    vscode.languages.registerCodeLensProvider(selector, { provideCodeLenses }),
    command('_quickFix', pickQuickFix),
  ];
}

function commandOf(action: NonNullable<LogMarker['action']>, { address }: LogDocument): vscode.Command {
  return action === 'probe'
    ? { title: 'Probe Watch Streams', command: 'watchglass.probeStreams', arguments: [address] }
    : {
        title: 'Diagnose Rollout',
        command: 'watchglass.diagnoseRollout',
        arguments: [address],
      };
}

function fixCommand(fix: FixView, { address }: LogDocument): vscode.Command {
  const title = oneLine(fix.title);
  const text = toCopy(fix, userShell());
  if (fix.canApply)
    return {
      title: `${title}…`,
      command: 'watchglass._previewFix',
      arguments: [fix.id, address],
    };
  return text
    ? { title: `Copy: ${title}`, command: 'watchglass._copyText', arguments: [text] }
    : { title, command: 'watchglass.diagnoseRollout', arguments: [address] };
}

async function pickQuickFix(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    'vscode.executeCodeActionProvider',
    editor.document.uri,
    editor.selection,
    vscode.CodeActionKind.QuickFix.value,
  );
  // Other extensions offer edits, which cannot apply here.
  const ours = actions.flatMap(({ title, command }) =>
    command?.command.startsWith('watchglass.') ? { label: inertLabel(title), command } : [],
  );
  const items = ours.filter(({ label }, index) => ours.findIndex((each) => each.label === label) === index);
  if (items.length === 0) return void vscode.window.setStatusBarMessage('No quick fix for this line', 3000);
  const picked = await pickOne(items, { title: 'Quick Fix' });
  const args: unknown[] = picked?.command.arguments ?? [];
  if (picked) await vscode.commands.executeCommand(picked.command.command, ...args);
}
