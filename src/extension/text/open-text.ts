import { posix } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../core/model/input-error';
import type { TextRange } from '../../core/model/origin';
import type { TextEdit } from '../../protocol/fix';
import type { ExplanationView, TextPanelView } from '../../protocol/panel';
import type { TextView } from '../../protocol/text';
import type { ExplainedText, KeptText } from '../panel/explained-text';
import type { Jumps } from './jumps';
import type { Marked } from './marked';
import type { Scanner } from './scanner';
import { pointAfter, shiftOf, type Point } from './shift';
import { Snapshot } from './snapshot';
import { grouped } from './wording';

const MIN_REST_MS = 250;
const READING = 'Reading…';

/** A document that is explained again as it changes. One scan runs at a time, however fast that is. */
export class OpenText implements ExplainedText, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<'explained' | 'closed'>();
  readonly onDidChange = this.changes.event;

  private isAsked = false;
  private part?: vscode.Range;
  private result?: { view: TextView; snapshot: Snapshot };
  /** Why there is no result. */
  private status = READING;
  private scanning?: Snapshot;
  private isStale = true;
  private isBusy = false;
  /** Counts the times that the scan under way became useless. */
  private round = 0;
  private restsUntil = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    readonly document: vscode.TextDocument,
    private readonly scanner: Scanner,
    private readonly jumps: Jumps,
  ) {}

  get wasAsked(): boolean {
    return this.isAsked;
  }

  get marked(): Marked | undefined {
    if (!this.result) return undefined;
    const { view, snapshot } = this.result;
    const { document, isAsked } = this;
    const topLine = this.part?.start.line ?? 0;
    return { document, view, text: this, isAsked, topLine, place: (range) => snapshot.place(range) };
  }

  get kept(): KeptText {
    const { part } = this;
    return {
      uri: this.document.uri.toString(),
      part: part && [part.start.line, part.start.character, part.end.line, part.end.character],
    };
  }

  get panelView(): TextPanelView {
    const { uri, isUntitled } = this.document;
    return {
      ...(this.result?.view.explanation ?? unexplained(this.status)),
      name: this.name,
      extent: this.part && `only ${linesOf(this.part)}`,
      isPart: this.part !== undefined,
      canEdit: isUntitled || vscode.workspace.fs.isWritableFileSystem(uri.scheme) === true,
    };
  }

  /** From now on only `part` is explained, or else all of it. */
  ask(part?: vscode.Range): void {
    this.isAsked = true;
    if (part || this.part) {
      this.part = part;
      this.result = undefined;
      this.status = READING;
      this.isStale = true;
      this.round++;
    }
    this.changes.fire('explained');
    this.refresh();
  }

  widen(): void {
    this.ask();
  }

  onEdit(edits: readonly vscode.TextDocumentContentChangeEvent[]): void {
    const shifts = edits.map(shiftOf);
    this.result?.snapshot.follow(shifts);
    this.scanning?.follow(shifts);
    const moved = (point: Point): vscode.Position => {
      const { line, character } = shifts.reduce(pointAfter, point);
      return new vscode.Position(line, character);
    };
    this.part &&= new vscode.Range(moved(this.part.start), moved(this.part.end));
    this.isStale = true;
    this.refreshSoon();
  }

  /** A log that nobody is looking at waits until it is shown. */
  refresh(): void {
    if (this.isStale && !this.isBusy && (this.isAsked || this.editor())) void this.scan();
  }

  async reveal(range: TextRange | undefined, column: vscode.ViewColumn | undefined): Promise<void> {
    const viewColumn = this.editor()?.viewColumn ?? column;
    const editor = await vscode.window.showTextDocument(this.document, { viewColumn });
    const place = range && this.result?.snapshot.place(range);
    if (place) this.jumps.select(editor, place);
  }

  async apply({ origin, find, replace }: TextEdit): Promise<void> {
    const { document } = this;
    const range = this.result?.snapshot.place(origin);
    const index = range ? document.getText(range).indexOf(find) : -1;
    if (!range || index < 0) throw new Error(`Line ${origin.line} no longer has "${find}".`);
    const start = document.offsetAt(range.start) + index;
    const found = new vscode.Range(document.positionAt(start), document.positionAt(start + find.length));
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, found, replace);
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`${this.name} cannot be edited.`);
  }

  dispose(): void {
    this.round++;
    this.isStale = false;
    clearTimeout(this.timer);
    this.changes.fire('closed');
    this.changes.dispose();
  }

  private get name(): string {
    return posix.basename(this.document.uri.path);
  }

  private editor(): vscode.TextEditor | undefined {
    const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
    return editors.find((editor) => editor?.document === this.document);
  }

  private refreshSoon(): void {
    if (this.isBusy) return;
    this.timer ??= setTimeout(
      () => {
        this.timer = undefined;
        this.refresh();
      },
      Math.max(MIN_REST_MS, this.restsUntil - performance.now()),
    );
  }

  private async scan(): Promise<void> {
    const { round } = this;
    const isWanted = (): boolean => round === this.round;
    const began = performance.now();
    this.isBusy = true;
    this.isStale = false;
    try {
      this.scanner.prepare();
      const snapshot = (this.scanning = await Snapshot.of(this.document, this.part));
      const view = snapshot && (await this.scanner.scan(this.name, snapshot, isWanted));
      if (view && isWanted()) this.result = { view, snapshot };
    } catch (error) {
      if (isWanted()) [this.result, this.status] = [undefined, messageOf(error)];
    }
    this.scanning = undefined;
    this.isBusy = false;
    if (!isWanted()) return this.refresh();
    // A log that never stops growing takes half of a core at most.
    const ended = performance.now();
    this.restsUntil = ended + (ended - began);
    this.changes.fire('explained');
    if (this.isStale) this.refreshSoon();
  }
}

function unexplained(verdict: string): ExplanationView {
  return { health: 'unknown', verdict, chains: [], harmless: [], advice: [], gaps: [] };
}

function linesOf({ start, end }: vscode.Range): string {
  const first = start.line + 1;
  const last = end.character === 0 ? end.line : end.line + 1;
  return last > first ? `lines ${grouped(first)} to ${grouped(last)}` : `line ${grouped(first)}`;
}
