// Joins what a terminal, a mail program, a box or YAML broke over several lines.
import { commandIn } from '../command';
import { indentOf, type Line, type Stage } from './line';
import { continuesRecord, isUnclosed, startsRecord } from './record-starts';
import { completesSign, isBetweenWords, isLeftOpen, sayTheSame } from './word-breaks';

/** How many lines on each side tell the width at which a text was wrapped. */
const WINDOW = 8;
const WIDTHS = { least: 56, most: 400, mostByWords: 205 };
const USUAL_WIDTHS = [80, 100, 120, 132, 140, 150, 160, 180, 200];
/** This many breaks of one style leave no doubt. */
const ENOUGH_BREAKS = 4;
/** Wrapping by words drops the gap between two columns. */
const COLUMN_GAP = 24;
/** Lines of one format are alike in length, and a capital after them is no evidence of wrapping. */
const SENTENCE = /^[A-Z][a-z]/;
/** As a program begins its error: `psql: error: …`. */
const NAMES_ITSELF = /^[\w-]{1,40}: /;
const COLUMNS = /\S {2,}\S/;
const MAX_JOINED_LENGTH = 16_000;
const YAML_PROSE = /^(\s*(?:- )?)(?:message|note|description): (?!\|)\S/;

/** How many breaks come at just the width, as a terminal's do, and how many short of it, at a word. */
interface Breaks {
  width: number;
  full: number;
  short: number;
}

export class Unwrapper implements Stage {
  /** Lines already judged, then those to come. */
  private lines: Line[] = [];
  private position = 0;
  private record?: Line;
  /** The breaks rejoined so far, at the width last seen. */
  private rejoined: Breaks = { width: 0, full: 0, short: 0 };

  constructor(private readonly next: Stage) {}

  push(line: Line): void {
    this.lines.push(line);
    if (this.lines.length - this.position > WINDOW) this.step();
  }

  end(): void {
    while (this.position < this.lines.length) this.step();
    if (this.record) this.emit(this.record);
    this.record = undefined;
    this.next.end();
  }

  private step(): void {
    const { record, lines, position } = this;
    const line = lines[position] as Line;
    const joined = record && record.text.length < MAX_JOINED_LENGTH ? this.joined(record, line) : undefined;
    if (record && joined !== undefined) {
      this.record = { ...record, text: joined, endLine: line.endLine, endColumn: line.endColumn };
    } else {
      if (record) this.emit(record);
      this.record = line;
    }
    if (++this.position < 64 * WINDOW) return;
    this.lines = lines.slice(this.position - WINDOW);
    this.position = WINDOW;
  }

  private emit(record: Line): void {
    const text = record.text.trimEnd();
    this.next.push(text.length === record.text.length ? record : { ...record, text });
  }

  private joined(record: Line, line: Line): string | undefined {
    const before = this.lines[this.position - 1] as Line;
    if (before.framing === 'partial') return record.text + line.text;
    if (line.isRecord || line.line === before.line || !line.text) return undefined;
    if (record.text.endsWith(' \\') && line.framing !== 'whole')
      return record.text.slice(0, -1) + line.text.trimStart();
    const keyIndent = line.text[0] === ' ' ? YAML_PROSE.exec(record.text)?.[1]?.length : undefined;
    if (keyIndent !== undefined && indentOf(line.text) > keyIndent)
      return `${record.text.trimEnd().replace(/: >[+-]?$|\\$/, (end) => (end === '\\' ? '' : ':'))} ${line.text.trimStart().replace(/^\\ /, '')}`;
    const isOpen = isUnclosed(record.text, line.text);
    if (line.framing === 'whole') return isOpen ? `${record.text} ${line.text}` : undefined;
    if (!isOpen && !continuesRecord(record.text, line.text, this.isCutAt(before))) return undefined;
    const gap =
      this.gapAt(record.text, before, line) ??
      (isOpen && (before.width >= WIDTHS.least || continuesRecord(record.text, line.text, true)) ? ' ' : undefined);
    return gap === undefined
      ? undefined
      : gap
        ? `${record.text.trimEnd()} ${line.text.trimStart()}`
        : record.text + line.text;
  }

  private isCutAt({ width }: Line): boolean {
    const { rejoined } = this;
    return width === rejoined.width && rejoined.full > 2 * rejoined.short;
  }

  /** What stood where the line was broken; undefined if it simply ended there. */
  private gapAt(text: string, before: Line, line: Line): '' | ' ' | undefined {
    const { width, full, short } = this.breaks();
    if (width < WIDTHS.least || width > WIDTHS.most) return undefined;
    const isFull = before.width === width;
    const isByCharacters = full > 1 && full > 2 * short;
    const isEstablished = full + short >= ENOUGH_BREAKS;
    const slack = short > 1 && COLUMNS.test(text) ? COLUMN_GAP : 0;
    if (isByCharacters && before.width < width - (isEstablished ? 1 : COLUMN_GAP)) return undefined;
    if (before.width < width - 1 && !wouldOverflow(before, line, width - slack)) return undefined;
    const mayBeCut =
      isFull && (isByCharacters || (short === 0 && USUAL_WIDTHS.includes(width) && !startsRecord(line.text)));
    if (!mayBeCut && !(isByCharacters && before.width === width - 1)) {
      const isWhole = !isEstablished && /[.!?)*\]]$/.test(text);
      if (isWhole || width > WIDTHS.mostByWords || (startsRecord(line.text) && !/[:,]$/.test(text))) return undefined;
    }
    if (!mayBeCut && before.text === text && !isLeftOpen(text) && !COLUMNS.test(text) && sayTheSame(text, line.text))
      return undefined;
    // Every text has a longest line, and a command is often it.
    const isLone = full + short < 2;
    if ((isLone || NAMES_ITSELF.test(line.text)) && commandIn(text) !== undefined) return undefined;
    if (isLone && !mayBeCut && !isLeftOpen(text) && !COLUMNS.test(text) && !completesSign(text, line.text))
      return undefined;
    if (this.rejoined.width !== width) this.rejoined = { width, full: 0, short: 0 };
    if (isFull) this.rejoined.full++;
    else if (before.width < width - 1) this.rejoined.short++;
    if (!isFull) return /[a-z]-$/.test(text) ? '' : ' ';
    if ((isByCharacters && full >= 3 * ENOUGH_BREAKS) || text.endsWith(' ') || line.text.startsWith(' ')) return '';
    // A word longer than the line, such as an image's name, is cut even where the rest is wrapped by words.
    if (!before.text.trim().includes(' ')) return '';
    return (isBetweenWords(text, line.text) ?? !mayBeCut) ? ' ' : '';
  }

  /** At the width of the widest line nearby. */
  private breaks(): Breaks {
    const { position, rejoined } = this;
    const start = Math.max(0, position - WINDOW);
    const near = this.lines.slice(start, position + WINDOW);
    const widest = near.reduce((most, { width }) => Math.max(most, width), 0);
    const isKnown =
      widest === rejoined.width || (widest < rejoined.width && rejoined.full + rejoined.short >= ENOUGH_BREAKS);
    const breaks = isKnown ? { ...rejoined } : { width: widest, full: 0, short: 0 };
    if (breaks.full + breaks.short >= 4 * ENOUGH_BREAKS) return breaks;
    for (let index = position - start; index < near.length; index++) {
      const [before, line] = [near[index - 1] as Line, near[index] as Line];
      const slack = COLUMNS.test(before.text) && /^[\d<]/.test(line.text) ? COLUMN_GAP : 0;
      if (!wouldOverflow(before, line, breaks.width - slack) || line.framing === 'whole') continue;
      if (!continuesRecord(before.text, line.text, false) || (SENTENCE.test(line.text) && !COLUMNS.test(line.text)))
        continue;
      // Commands for the pods of one workload are alike in length, so one is no evidence that another was wrapped.
      if (index > position - start && commandIn(before.text) !== undefined) continue;
      if (before.width === breaks.width) breaks.full++;
      else if (before.width < breaks.width - 1 && !startsRecord(line.text)) breaks.short++;
    }
    return breaks;
  }
}

function wouldOverflow(before: Line, line: Line, width: number): boolean {
  const space = line.text.indexOf(' ', indentOf(line.text));
  const word = space < 0 ? line.text.length : space;
  return word > 0 && before.width + 1 + word > width;
}
