import * as vscode from 'vscode';

/** Selects evidence in an editor, and tells such a selection from the user's own. */
export class Jumps {
  /** By document. VS Code brings a selection back with its file, so these outlive the tabs. */
  private readonly last = new Map<string, vscode.Range>();

  select(editor: vscode.TextEditor, range: vscode.Range): void {
    this.last.set(editor.document.uri.toString(), range);
    // The cursor goes to the start, or a long line would be scrolled to its end.
    editor.selection = new vscode.Selection(range.end, range.start);
    editor.revealRange(
      new vscode.Range(range.start, range.start),
      vscode.TextEditorRevealType.InCenterIfOutsideViewport,
    );
  }

  /** What a jump to evidence left selected is not a choice of what to explain. */
  usersSelection({ document, selection }: vscode.TextEditor): vscode.Range | undefined {
    const isFromJump = selection.isReversed && this.last.get(document.uri.toString())?.isEqual(selection);
    return selection.isEmpty || isFromJump ? undefined : selection;
  }
}
