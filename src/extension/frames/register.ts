import * as vscode from 'vscode';
import { framesIn, type StackFrame } from '../../core/model/stack-frame';
import { pickOne } from '../ask';
import { command } from '../engine/commands';
import { inertLabel } from '../plain-text';
import { isInWorkspace, SourceFiles } from './source-files';

const LOGS: vscode.DocumentSelector = [{ language: 'log' }, { pattern: '**/*.log.*' }, { scheme: 'untitled' }];
/** Counted from the end, where a crash is. */
const MAX_LINES = 20_000;
const MAX_LINKS = 2000;
const MAX_LINE_LENGTH = 20_000;

/** Links from the frames of a stack trace to the workspace's files. */
export function register(): vscode.Disposable[] {
  const files = new SourceFiles();

  async function provideDocumentLinks(document: vscode.TextDocument): Promise<vscode.DocumentLink[]> {
    if (!vscode.workspace.workspaceFolders?.length) return [];
    const found: { frame: StackFrame; range: vscode.Range }[] = [];
    const first = Math.max(0, document.lineCount - MAX_LINES);
    for (let line = document.lineCount - 1; line >= first && found.length < MAX_LINKS; line--) {
      for (const frame of framesIn(document.lineAt(line).text.slice(0, MAX_LINE_LENGTH)))
        found.push({ frame, range: new vscode.Range(line, frame.start, line, frame.end) });
    }
    const targets = await files.find(found.reverse().map(({ frame }) => frame));
    return found.flatMap(({ frame, range }, index) => {
      const [only, another] = targets[index] ?? [];
      if (!only) return [];
      const target = vscode.Uri.from({
        scheme: 'command',
        path: 'watchglass._openFrame',
        query: encodeURIComponent(JSON.stringify([frame])),
      });
      return { range, target, tooltip: another ? 'Choose among the files of this name' : 'Open in the workspace' };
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

  return [vscode.languages.registerDocumentLinkProvider(LOGS, { provideDocumentLinks }), command('_openFrame', open)];
}
