import * as vscode from 'vscode';
import type { FileEdit } from '../../protocol/workspace';
import { isAsRead, rangeOf } from './files';

/** All or none, and nothing is saved. */
export async function applyFileEdits(edits: readonly FileEdit[], viewColumn: vscode.ViewColumn): Promise<void> {
  const opened = await Promise.all(
    edits.map(async (edit) => ({
      ...edit,
      document: await vscode.workspace.openTextDocument(vscode.Uri.file(edit.file)),
    })),
  );
  const change = new vscode.WorkspaceEdit();
  for (const { document, checksum, range, text } of opened) {
    if (!isAsRead(document, checksum))
      throw new Error(
        `${vscode.workspace.asRelativePath(document.uri)} has changed since it was read. Nothing was edited.`,
      );
    change.replace(document.uri, rangeOf(range), text);
  }
  if (!(await vscode.workspace.applyEdit(change)))
    throw new Error('VS Code did not take the edit. Nothing was edited.');
  for (const { document, range } of new Map(opened.toReversed().map((each) => [each.file, each])).values()) {
    const { start } = rangeOf(range);
    await vscode.window.showTextDocument(document, {
      viewColumn,
      preview: false,
      selection: new vscode.Range(start, start),
    });
  }
}
