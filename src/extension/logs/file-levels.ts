import * as vscode from 'vscode';
import type { Scanner } from '../text/scanner';
import { isMarkedUnasked } from '../text/texts';
import type { LogDecorations } from './decorations';
import { batchesOf } from './file-view';

/** A log that keeps changing is read this seldom. */
const REST_MS = 300;

interface Reading {
  levels: Uint8Array;
  /** How many lines have been read since they last changed. */
  read: number;
  running?: Promise<void>;
  timer?: NodeJS.Timeout;
}

/** Tints the errors and warnings of the log files that are showing. A log that grows is read from where it changed. */
export class FileLevels implements vscode.Disposable {
  private readonly readings = new WeakMap<vscode.TextDocument, Reading>();
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly scanner: Scanner,
    private readonly decorations: LogDecorations,
  ) {
    const { window, workspace } = vscode;
    this.listeners = [
      window.onDidChangeVisibleTextEditors(() => this.review()),
      workspace.onDidOpenTextDocument(() => this.review()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('watchglass') && this.review()),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        const reading = this.readings.get(document);
        if (!reading) return;
        for (const { range } of contentChanges) reading.read = Math.min(reading.read, range.start.line);
        reading.timer ??= setTimeout(() => {
          reading.timer = undefined;
          this.review();
        }, REST_MS);
      }),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
        const reading = this.readings.get(textEditor.document);
        if (reading) decorations.drawTints(textEditor, reading.levels);
      }),
    ];
    this.review();
  }

  /** The `LINE` bits of each line, once all are read. */
  async levelsOf(document: vscode.TextDocument): Promise<Uint8Array> {
    const reading = this.readings.get(document) ?? { levels: new Uint8Array(), read: 0 };
    this.readings.set(document, reading);
    await (reading.running ??= this.read(document, reading).finally(() => (reading.running = undefined)));
    return reading.levels;
  }

  dispose(): void {
    for (const each of this.listeners) each.dispose();
  }

  private review(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (!isMarkedUnasked(document) && !this.readings.has(document)) continue;
      // It fails only if the text worker is gone, which its owner logs.
      this.levelsOf(document).then(
        (levels) => {
          this.decorations.drawRuler(editor, levels);
          this.decorations.drawTints(editor, levels);
        },
        () => {},
      );
    }
  }

  private async read(document: vscode.TextDocument, reading: Reading): Promise<void> {
    while (reading.read < document.lineCount && !document.isClosed) {
      const first = reading.read;
      const [lines = []] = batchesOf(document, first);
      // An edit meanwhile moves this back.
      reading.read += lines.length;
      const bits = await this.scanner.levels(lines, reading.levels[first - 1] ?? 0);
      if (reading.levels.length !== document.lineCount) {
        const levels = new Uint8Array(document.lineCount);
        levels.set(reading.levels.subarray(0, levels.length));
        reading.levels = levels;
      }
      if (first < reading.levels.length) reading.levels.set(bits.subarray(0, reading.levels.length - first), first);
    }
  }
}
