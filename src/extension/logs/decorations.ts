import * as vscode from 'vscode';
import { LINE, LOG_COLOURS, type LogColour } from '../../core/model/log-style';
import { capitalized } from '../../core/util/format';
import type { LogMarker, LogView } from '../../protocol/logs';
import { decorationSetting } from '../text/marked';

/** What may be on every line is drawn only this near to what is in sight. */
const NEARBY_LINES = 100;
/** The ruler has no more pixels. */
const RULER_STEPS = 500;

const { ClosedClosed } = vscode.DecorationRangeBehavior;
const LEVELS = ['warning', 'error'] as const;

class Looks implements vscode.Disposable {
  private readonly types: vscode.TextEditorDecorationType[] = [];
  readonly markers: Record<LogMarker['tone'], vscode.TextEditorDecorationType> = {
    note: this.type(markerLook('descriptionForeground')),
    warning: this.type(markerLook('watchglass.warningForeground')),
  };
  readonly addresses = {
    calm: this.type({ after: hintLook('editorInlayHint.foreground') }),
    bad: this.type({ after: hintLook('errorForeground') }),
  };
  readonly colours = LOG_COLOURS.map((colour) => this.type({ color: themeColourOf(colour) }));
  readonly levels = LEVELS.map((level) => ({
    bit: LINE[level],
    tint: this.type({ isWholeLine: true, backgroundColor: new vscode.ThemeColor(`watchglass.${level}LineBackground`) }),
    ruler: this.type({
      overviewRulerColor: new vscode.ThemeColor(`watchglass.${level}Foreground`),
      overviewRulerLane: vscode.OverviewRulerLane.Left,
    }),
  }));
  readonly novelty = this.type({
    after: { ...hintLook('watchglass.errorForeground'), margin: '0 0 0 3ch', contentText: 'new in this revision' },
  });

  dispose(): void {
    for (const type of this.types) type.dispose();
  }

  private type(look: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType {
    const type = vscode.window.createTextEditorDecorationType({ ...look, rangeBehavior: ClosedClosed });
    this.types.push(type);
    return type;
  }
}

/** The look of a log's lines: levels, colours, markers, and what an address stands for. */
export class LogDecorations implements vscode.Disposable {
  private made?: Looks;

  draw(editor: vscode.TextEditor, view: LogView): void {
    for (const [tone, type] of Object.entries(this.looks.markers)) {
      const lines = view.markers.filter((marker) => marker.tone === tone);
      editor.setDecorations(
        type,
        lines.map(({ line }) => editor.document.lineAt(line).range),
      );
    }
    this.drawRuler(editor, view.levels);
    this.drawNearby(editor, view);
  }

  drawNearby(editor: vscode.TextEditor, view: LogView): void {
    const { first, last } = nearby(editor);
    this.drawTints(editor, view.levels);
    const coloured = this.looks.colours.map((): vscode.Range[] => []);
    for (let index = 0; index < view.spans.length; index += 4) {
      const line = view.spans[index] ?? 0;
      if (line < first || line > last) continue;
      const [start = 0, end = 0, colour = 0] = view.spans.subarray(index + 1, index + 4);
      coloured[colour]?.push(new vscode.Range(line, start, line, end));
    }
    this.looks.colours.forEach((type, index) => editor.setDecorations(type, coloured[index] ?? []));

    const marked = new Set(view.marks.map(({ range }) => range.line - 1));
    const news = linesNear(editor, view.levels, (bits) => !!(bits & LINE.isNew && bits & LINE.level));
    editor.setDecorations(
      this.looks.novelty,
      news.filter((line) => !marked.has(line)).map((line) => editor.document.lineAt(line).range),
    );

    const drawn = { calm: [] as vscode.DecorationOptions[], bad: [] as vscode.DecorationOptions[] };
    for (const { text, isProblem, places } of view.addresses) {
      const renderOptions = { after: { contentText: `→ ${text}` } };
      for (let index = 0; index < places.length; index += 2) {
        const [line = 0, column = 1] = [places[index], places[index + 1]];
        if (line < first || line > last) continue;
        drawn[isProblem ? 'bad' : 'calm'].push({
          range: new vscode.Range(line, column - 1, line, column),
          renderOptions,
        });
      }
    }
    editor.setDecorations(this.looks.addresses.calm, drawn.calm);
    editor.setDecorations(this.looks.addresses.bad, drawn.bad);
  }

  drawTints(editor: vscode.TextEditor, levels: Uint8Array): void {
    for (const { bit, tint } of this.looks.levels) {
      const lines = linesNear(editor, levels, (bits) => (bits & bit) > 0);
      editor.setDecorations(tint, lines.map(startOf));
    }
  }

  drawRuler(editor: vscode.TextEditor, levels: Uint8Array): void {
    const step = Math.ceil(editor.document.lineCount / RULER_STEPS);
    const end = decorationSetting() === 'all' ? Math.min(levels.length, editor.document.lineCount) : 0;
    for (const { bit, ruler } of this.looks.levels) {
      const ranges: vscode.Range[] = [];
      for (let line = 0; line < end; line++) {
        if (!((levels[line] ?? 0) & bit)) continue;
        ranges.push(startOf(line));
        line += step - 1;
      }
      editor.setDecorations(ruler, ranges);
    }
  }

  dispose(): void {
    this.made?.dispose();
  }

  /** Made for the first log, so that activation does not wait for them. */
  private get looks(): Looks {
    return (this.made ??= new Looks());
  }
}

function nearby({ visibleRanges, document }: vscode.TextEditor): { first: number; last: number } {
  return {
    first: Math.max(0, (visibleRanges[0]?.start.line ?? 0) - NEARBY_LINES),
    last: Math.min(document.lineCount - 1, (visibleRanges.at(-1)?.end.line ?? 0) + NEARBY_LINES),
  };
}

function linesNear(editor: vscode.TextEditor, levels: Uint8Array, isWanted: (bits: number) => boolean): number[] {
  if (decorationSetting() !== 'all') return [];
  const { first, last } = nearby(editor);
  return [...levels.subarray(first, last + 1)].flatMap((bits, index) => (isWanted(bits) ? first + index : []));
}

function startOf(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}

function themeColourOf(colour: LogColour): vscode.ThemeColor {
  if (colour.startsWith('pod')) return new vscode.ThemeColor(`watchglass.${colour}Foreground`);
  return new vscode.ThemeColor(colour === 'grey' ? 'descriptionForeground' : `terminal.ansi${capitalized(colour)}`);
}

function markerLook(color: string): vscode.DecorationRenderOptions {
  return {
    isWholeLine: true,
    color: new vscode.ThemeColor(color),
    backgroundColor: new vscode.ThemeColor('textBlockQuote.background'),
    fontStyle: 'italic',
  };
}

function hintLook(color: string): vscode.ThemableDecorationAttachmentRenderOptions {
  return {
    color: new vscode.ThemeColor(color),
    backgroundColor: new vscode.ThemeColor('editorInlayHint.background'),
    margin: '0 0.3em',
  };
}
