import * as vscode from 'vscode';
import type { StackFrame } from '../../core/model/stack-frame';
import { pickOne } from '../ask';
import { command } from '../engine/commands';
import { inertLabel } from '../plain-text';
import { lastFramesIn } from './scan';
import { isInWorkspace, SourceFiles } from './source-files';

const LOGS: vscode.DocumentSelector = [{ language: 'log' }, { pattern: '**/*.log.*' }, { scheme: 'untitled' }];

type FrameLink = vscode.DocumentLink & { frame: StackFrame };

/** Links from the frames of a stack trace to the workspace's files. */
export function register(): vscode.Disposable[] {
  const files = new SourceFiles();

  async function provideDocumentLinks(
    document: vscode.TextDocument,
    token: vscode.CancellationToken,
  ): Promise<FrameLink[]> {
    if (!vscode.workspace.workspaceFolders?.length) return [];
    const found = await lastFramesIn(document, token);
    const targets = await files.find(found.map(({ frame }) => frame));
    return found.flatMap(({ frame, line }, index) => {
      const [only, another] = targets[index] ?? [];
      if (!only) return [];
      const range = new vscode.Range(line, frame.start, line, frame.end);
      return { range, frame, tooltip: another ? 'Choose among the files of this name' : 'Open in the workspace' };
    });
  }

  async function open(frame: StackFrame): Promise<void> {
    const [uris = []] = await files.find([frame]);
    const inside = await Promise.all(uris.map(isInWorkspace));
    const items = uris
      .filter((_, index) => inside[index])
      .map((uri) => ({ uri, label: inertLabel(vscode.workspace.asRelativePath(uri)) }));
    if (items.length === 0) throw new Error(`The workspace has no file like ${frame.path}.`);
    const picked = items.length === 1 ? items[0] : await pickOne(items, { title: `Line ${frame.line} of which file?` });
    const at = new vscode.Position(Math.max(0, frame.line - 1), 0);
    const options = { selection: new vscode.Range(at, at), viewColumn: vscode.ViewColumn.Beside };
    if (picked) await vscode.window.showTextDocument(picked.uri, options);
  }

  return [
    vscode.languages.registerDocumentLinkProvider(LOGS, { provideDocumentLinks, resolveDocumentLink }),
    command('_openFrame', open),
  ];
}

/** Only on a click: to send thousands of targets would hold the main thread. */
function resolveDocumentLink(link: FrameLink): FrameLink {
  const query = encodeURIComponent(JSON.stringify([link.frame]));
  link.target = vscode.Uri.from({ scheme: 'command', path: 'watchglass._openFrame', query });
  return link;
}
