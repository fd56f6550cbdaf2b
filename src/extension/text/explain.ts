import * as vscode from 'vscode';
import type { DiagnosisPanel } from '../panel/panel';
import { EXCERPT_SCHEME, type Excerpts } from './excerpts';
import type { Jumps } from './jumps';
import { explainFromDisk } from './large-file';
import { verdictRange } from './marked';
import type { OpenText } from './open-text';
import type { Scanner } from './scanner';
import type { Texts } from './texts';

/** VS Code hands an extension no larger document. */
const MAX_DOCUMENT_BYTES = 50 * 2 ** 20;

/** The Explain commands: they find the text that is meant, and show it beside the panel. */
export class Explainer {
  constructor(
    private readonly texts: Texts,
    private readonly scanner: Scanner,
    private readonly excerpts: Excerpts,
    private readonly jumps: Jumps,
    private readonly panel: DiagnosisPanel,
  ) {}

  /** The editor's menu passes its document. The Explorer's passes a file, and then all that are selected. */
  async explain(argument?: unknown, selected?: unknown): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const uri = argument instanceof vscode.Uri ? argument : (editor?.document.uri ?? activeTabUri());
    if (!uri) throw new Error('Open a log or select some text first, or use Explain Clipboard.');
    const excerpt = uri.scheme === EXCERPT_SCHEME && this.excerpts.marked(uri);
    if (excerpt) return this.panel.showText(excerpt.text);
    if (editor?.document.uri.toString() !== uri.toString() || Array.isArray(selected)) return this.explainFile(uri);
    await this.explainDocument(editor.document, this.jumps.usersSelection(editor));
  }

  async explainClipboard(): Promise<void> {
    const content = await vscode.env.clipboard.readText();
    if (!/\S/.test(content)) throw new Error('The clipboard holds no text.');
    if (content.length > MAX_DOCUMENT_BYTES)
      throw new Error('The clipboard holds over 50 MB. Save it to a file, and explain that.');
    await this.explainDocument(await vscode.workspace.openTextDocument({ content, language: 'log' }));
  }

  private async explainFile(uri: vscode.Uri): Promise<void> {
    const isOpen = vscode.workspace.textDocuments.some((document) => document.uri.toString() === uri.toString());
    if (isOpen || uri.scheme !== 'file') return this.explainDocument(await vscode.workspace.openTextDocument(uri));
    const size = await vscode.workspace.fs.stat(uri).then(
      (stat) => stat.size,
      () => 0,
    );
    // Where VS Code will not open it, reading it from disk either works or says why not.
    const document =
      size < MAX_DOCUMENT_BYTES ? await vscode.workspace.openTextDocument(uri).then(undefined, () => {}) : undefined;
    if (document) return this.explainDocument(document);
    const text = await explainFromDisk(uri, size, this.scanner, this.excerpts);
    if (text) this.panel.showText(text);
  }

  private async explainDocument(document: vscode.TextDocument, part?: vscode.Range): Promise<void> {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const showing = [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document === document);
    // As a preview, its tab would go at the next click, and the panel with it. An output channel has no tab.
    if (document.uri.scheme !== 'output')
      await vscode.window.showTextDocument(document, { viewColumn: showing?.viewColumn, preview: false });
    // An explanation can be shared, and cannot know the secrets that the cluster's objects showed.
    if (await vscode.commands.executeCommand('watchglass._isUnmaskedLog', document.uri))
      throw new Error('This log shows its secrets. Run Watchglass: Toggle Secrets as Printed first.');
    const text = this.texts.ask(document, part);
    this.panel.showText(text);
    if (!part) scrollToVerdict(text);
  }
}

/** Once, as soon as it is known. The cursor stays where it is. */
function scrollToVerdict(text: OpenText): void {
  const { marked } = text;
  if (!marked) {
    const listener = text.onDidChange(() => {
      listener.dispose();
      if (text.marked) scrollToVerdict(text);
    });
    return;
  }
  const range = verdictRange(marked.view);
  const line = range && marked.place(range)?.start.line;
  const editor = vscode.window.visibleTextEditors.find(({ document }) => document === marked.document);
  if (line !== undefined)
    editor?.revealRange(new vscode.Range(line, 0, line, 0), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** A file that is too large, or binary, has a tab but no editor. */
function activeTabUri(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}
