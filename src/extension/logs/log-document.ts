import * as vscode from 'vscode';
import { MARKER, type LogOptions, type LogView } from '../../protocol/logs';
import { Scrolling } from './scrolling';

/** After this, VS Code is taken to have missed a change. */
const PATIENCE_MS = 10_000;

/** A line, by what it is: a later view may overtake the one that asked for the focus. */
interface Focus {
  id: number;
  /** For a note, which has no id. Negative from the end. */
  line: number;
}

export interface LogHost {
  /** VS Code is to ask for the text again. */
  onChange(uri: vscode.Uri): void;
  /** VS Code has the text of `shown`. */
  draw(log: LogDocument, editors: readonly vscode.TextEditor[]): void;
}

/** One log tab: the text that a worker last sent, and the editors that show it. */
export abstract class LogDocument {
  protected latest = noteView('Connecting…');
  /** What VS Code is given when it asks. */
  offered = this.latest;
  /** What it shows now. */
  shown: LogView = { ...this.latest, markers: [] };
  readonly scrolling = new Scrolling();
  /** The document's version at which it had that text. */
  private shownIn?: { document: vscode.TextDocument; version: number };
  private readonly focus: { latest?: Focus; offered?: Focus } = {};
  private isAsked = false;
  private offeredAt = performance.now();
  private busy?: NodeJS.Timeout;

  constructor(
    readonly uri: vscode.Uri,
    public options: LogOptions,
    private readonly host: LogHost,
  ) {}

  /** Undefined while it has other text than `shown`. */
  get document(): vscode.TextDocument | undefined {
    const { document, version } = this.shownIn ?? {};
    return document && !document.isClosed && document.version === version ? document : undefined;
  }

  /** Throws if they cannot be applied, and then the earlier ones stay. */
  abstract setOptions(options: LogOptions): Promise<void>;

  accept(view: LogView): void {
    const { focus, lineIds, isAsked = false } = view;
    if (focus !== undefined) {
      const isAtTop = focus < lineIds.length - 1 && !lineIds.subarray(0, focus).some(Boolean);
      this.focus.latest = { id: lineIds[focus] ?? 0, line: isAtTop ? focus : focus - lineIds.length };
    }
    this.isAsked ||= isAsked;
    this.latest = view;
    this.offerIfFree();
  }

  offerIfFree(): void {
    if (!this.busy) this.offer();
  }

  dispose(): void {
    clearTimeout(this.busy);
  }

  /** Places the cursor and the marks, once VS Code has the text. */
  settle(): void {
    const { offered, focus } = this;
    if (this.shown !== offered || !this.document) {
      const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === this.uri.toString());
      if (document?.lineCount !== offered.lineIds.length || document.getText() !== offered.text) {
        // In a tab that is opened again, an answer to an earlier request can land after a later one.
        if (document && this.shown === offered) this.host.onChange(this.uri);
        return;
      }
      this.shown = offered;
      this.shownIn = { document, version: document.version };
      // The window gets as long for its other work as this took it.
      this.offerAfter(Math.min(PATIENCE_MS, performance.now() - this.offeredAt));
    }
    const editors = this.editors();
    for (const editor of editors) {
      if (focus.offered) this.scrolling.focus(editor, lineOf(offered, focus.offered));
      else this.scrolling.restore(editor, offered);
    }
    if (editors.length > 0) focus.offered = undefined;
    this.host.draw(this, editors);
  }

  /** One change at a time, so that a flood cannot queue up in the window. */
  private offer(): void {
    const { latest, shown, focus } = this;
    this.busy = undefined;
    if (latest === shown) return;
    if (!this.isAsked && !focus.latest && this.scrolling.wouldDisturb(this.editors(), shown, latest)) return;
    this.isAsked = false;
    this.offered = latest;
    this.offeredAt = performance.now();
    focus.offered = focus.latest ?? focus.offered;
    focus.latest = undefined;
    for (const editor of this.editors()) this.scrolling.remember(editor, shown, latest);
    this.offerAfter(PATIENCE_MS);
    // If it has this very text already, no change is reported.
    this.host.onChange(this.uri);
    this.settle();
  }

  private offerAfter(ms: number): void {
    clearTimeout(this.busy);
    this.busy = setTimeout(() => this.offer(), ms);
  }

  private editors(): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter(({ document }) => document.uri.toString() === this.uri.toString());
  }
}

function lineOf({ lineIds }: LogView, { id, line }: Focus): number {
  return Math.max(0, id > 0 ? lineIds.indexOf(id) : line < 0 ? lineIds.length + line : line);
}

function noteView(text: string): LogView {
  return {
    text: MARKER + text,
    lineIds: Uint32Array.of(0),
    levels: Uint8Array.of(0),
    patterns: Uint32Array.of(0),
    spans: new Uint32Array(),
    markers: [{ line: 0, tone: 'note' }],
    addresses: [],
    writers: [],
    marks: [],
    chains: [],
  };
}
