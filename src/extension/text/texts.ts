import * as vscode from 'vscode';
import type { KeptText } from '../panel/explained-text';
import type { Excerpts } from './excerpts';
import type { Jumps } from './jumps';
import { decorationSetting, type Marked } from './marked';
import { OpenText } from './open-text';
import type { Scanner } from './scanner';

/** `app.log`, and as it is rotated: `app.log.2`, `app.log-20250314`, `0.log.20250314-092653`. */
const LOG_NAME = /\.log(?:[.-]\d[\d._T-]*)?$/i;
/** A tab that is dragged to another group is closed for a moment. */
export const TAB_MOVE_MS = 300;

/** Which documents have marks. */
export class Texts implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  /** The marks of this document are to be drawn again. */
  readonly onDidChange = this.changes.event;

  private readonly open = new Map<string, OpenText>();
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly scanner: Scanner,
    private readonly excerpts: Excerpts,
    private readonly jumps: Jumps,
  ) {
    this.listeners = [
      this.changes,
      vscode.window.onDidChangeVisibleTextEditors(() => this.review()),
      vscode.workspace.onDidOpenTextDocument(() => this.review()),
      // A change of language closes a document and opens it again at once.
      vscode.workspace.onDidCloseTextDocument(() => setImmediate(() => this.review())),
      // A document can outlive its tab by minutes.
      vscode.window.tabGroups.onDidChangeTabs(
        ({ closed }) => closed.length > 0 && setTimeout(() => this.review(), TAB_MOVE_MS),
      ),
      vscode.workspace.onDidChangeTextDocument((event) => this.onEdit(event)),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (!event.affectsConfiguration('watchglass.decorations')) return;
        this.review();
        for (const { document } of this.open.values()) this.changes.fire(document.uri);
      }),
    ];
  }

  marked(uri: vscode.Uri): Marked | undefined {
    return this.open.get(uri.toString())?.marked ?? this.excerpts.marked(uri);
  }

  ask(document: vscode.TextDocument, part?: vscode.Range): OpenText {
    const text = this.track(document);
    text.ask(part);
    return text;
  }

  async askAgain({ uri: address, part }: KeptText): Promise<OpenText> {
    const uri = vscode.Uri.parse(address);
    // Our own documents are made from a cluster, and their text ended with the window.
    if (!hasTab(uri) || uri.scheme.startsWith('watchglass'))
      throw new Error('The text that this explained is no longer open.');
    return this.ask(await vscode.workspace.openTextDocument(uri), part && new vscode.Range(...part));
  }

  /** A log goes back to being marked like any other. */
  forget(uri: vscode.Uri): void {
    this.drop(uri);
    this.review();
  }

  /** Takes up the logs that are showing, and lets go of what is closed. */
  review(): void {
    const showing = vscode.window.visibleTextEditors.map(({ document }) => document);
    for (const { document, wasAsked } of this.open.values()) {
      const isOpen = !document.isClosed && (showing.includes(document) || hasTab(document.uri));
      if (!isOpen || !(wasAsked || isMarkedUnasked(document))) this.drop(document.uri);
    }
    for (const document of showing) {
      if (isMarkedUnasked(document)) this.track(document);
      this.open.get(document.uri.toString())?.refresh();
      if (this.marked(document.uri)) this.changes.fire(document.uri);
    }
  }

  dispose(): void {
    for (const each of [...this.listeners, ...this.open.values()]) each.dispose();
  }

  private track(document: vscode.TextDocument): OpenText {
    const known = this.open.get(document.uri.toString());
    if (known) return known;
    const text = new OpenText(document, this.scanner, this.jumps);
    this.open.set(document.uri.toString(), text);
    text.onDidChange(() => this.changes.fire(document.uri));
    return text;
  }

  private drop(uri: vscode.Uri): void {
    const text = this.open.get(uri.toString());
    this.open.delete(uri.toString());
    text?.dispose();
  }

  private onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const text = this.open.get(document.uri.toString());
    if (!text || contentChanges.length === 0) return;
    text.onEdit(contentChanges);
    // VS Code moves marks along with small edits, but heaps up those whose lines are replaced.
    if (contentChanges.some(({ range }) => !range.isSingleLine)) this.changes.fire(document.uri);
  }
}

/** Our own documents have their marks from their source. */
export function isMarkedUnasked({ uri, languageId }: vscode.TextDocument): boolean {
  if (uri.scheme === 'output' || uri.scheme.startsWith('watchglass') || decorationSetting() === 'off') return false;
  return languageId === 'log' || LOG_NAME.test(uri.path);
}

export function tabUris(): Set<string> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return new Set(tabs.flatMap(({ input }) => (input instanceof vscode.TabInputText ? input.uri.toString() : [])));
}

function hasTab(uri: vscode.Uri): boolean {
  return tabUris().has(uri.toString());
}
