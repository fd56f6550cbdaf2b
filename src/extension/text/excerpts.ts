import * as vscode from 'vscode';
import type { TextRange } from '../../core/model/origin';
import type { Excerpt, TextView } from '../../protocol/text';
import type { ExplainedText } from '../panel/explained-text';
import type { Jumps } from './jumps';
import type { Marked } from './marked';

export const EXCERPT_SCHEME = 'watchglass-excerpt';

/** A log without VS Code's line numbers. Turned off for one editor, they would stay off for its next document. */
const LANGUAGE = 'watchglass-excerpt';
const RULE = ' │ ';

interface Shown extends Excerpt {
  view: TextView;
  text: ExplainedText;
}

/** Read-only stretches of a file that VS Code hands to no extension. Each line starts with its true number. */
export class Excerpts implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly shown = new Map<string, Shown>();
  private opened = 0;
  private readonly listeners = [
    vscode.workspace.registerTextDocumentContentProvider(EXCERPT_SCHEME, this),
    vscode.workspace.onDidCloseTextDocument((document) =>
      // A change of language closes a document and opens it again at once.
      setImmediate(() => document.isClosed && this.shown.delete(document.uri.toString())),
    ),
  ];

  constructor(private readonly jumps: Jumps) {}

  async show(excerpt: Shown, range: TextRange | undefined, viewColumn: vscode.ViewColumn | undefined): Promise<void> {
    const { firstLine, lines, text } = excerpt;
    const path = `/${text.panelView.name} (lines ${firstLine}–${firstLine + lines.length - 1})`;
    // The file may have changed since the same lines were last shown.
    const uri = vscode.Uri.from({ scheme: EXCERPT_SCHEME, path, query: String(this.opened++) });
    this.shown.set(uri.toString(), excerpt);
    const document = await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(uri),
      LANGUAGE,
    );
    const editor = await vscode.window.showTextDocument(document, { viewColumn, preview: true });
    const place = range && this.marked(uri)?.place(range);
    if (place) this.jumps.select(editor, place);
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const excerpt = this.shown.get(uri.toString());
    if (!excerpt) return 'Explain the file again to see this excerpt.';
    const width = numberWidth(excerpt);
    return excerpt.lines
      .map((line, index) => String(excerpt.firstLine + index).padStart(width) + RULE + line)
      .join('\n');
  }

  marked(uri: vscode.Uri): Marked | undefined {
    const excerpt = this.shown.get(uri.toString());
    const document = excerpt && vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    if (!document) return undefined;
    const { view, text, firstLine, lines } = excerpt;
    const indent = numberWidth(excerpt) + RULE.length - 1;
    const place = ({ line, column, endLine, endColumn }: TextRange): vscode.Range | undefined =>
      line < firstLine || line >= firstLine + lines.length
        ? undefined
        : document.validateRange(
            new vscode.Range(line - firstLine, column + indent, endLine - firstLine, endColumn + indent),
          );
    return { document, view, text, isAsked: true, topLine: 0, place };
  }

  dispose(): void {
    for (const listener of this.listeners) listener.dispose();
  }
}

function numberWidth({ firstLine, lines }: Excerpt): number {
  return String(firstLine + lines.length - 1).length;
}
