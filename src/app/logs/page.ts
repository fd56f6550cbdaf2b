// Lays the rows of a log out as text, with what the editor draws on it.
import { resolveMention, type Resolution } from '../../core/logs/addresses';
import { LINE, LOG_COLOURS, type LogColour } from '../../core/model/log-style';
import { timeOfLine } from '../../core/patterns/log-line';
import { oneLine } from '../../core/util/format';
import type { World } from '../../core/world/world';
import { MARKER, type LogMarker, type LogOptions, type LogView } from '../../protocol/logs';
import { standsAlone, type Entry, type LineEntry, type Note, type NoteEntry, type Writer } from './entries';
import type { Group } from './selection';
import { shownLine } from './shown-line';

const TRACE_INDENT = '    ';
const DAY_MS = 86_400_000;

export interface Layout {
  options: LogOptions;
  tags: ReadonlyMap<Writer, string>;
  newPatterns: ReadonlySet<number>;
  /** Absent while what it shows may be out of date. */
  world?: World;
  namespace?: string;
}

export type PageView = Pick<LogView, 'text' | 'lineIds' | 'levels' | 'patterns' | 'spans' | 'markers' | 'addresses'>;

export class Page {
  /** The first line of each entry. */
  readonly lineOf = new Map<Entry | Note, number>();
  readonly lines: string[] = [];
  private readonly ids: number[] = [];
  private readonly levels: number[] = [];
  private readonly patterns: number[] = [];
  private readonly spans: number[] = [];
  private readonly markers: LogMarker[] = [];
  private readonly addresses = new Map<string, { resolution?: Resolution; places: number[] }>();
  private readonly tagWidth: number;
  private clock = { second: NaN, text: '' };
  private day = new Date().toDateString();

  constructor(private readonly layout: Layout) {
    this.tagWidth = Math.max(0, ...[...layout.tags.values()].map(({ length }) => length));
  }

  writeNote(item: NoteEntry | Note): void {
    const { text, tone, action } = 'note' in item ? item.note : item;
    this.markers.push({ line: this.lines.length, tone, action });
    this.lineOf.set(item, this.lines.length);
    this.push(MARKER + oneLine(text), 'id' in item ? item.id : 0);
  }

  writeRows(rows: readonly (Entry | Group)[]): void {
    const most = rows.reduce((count, row) => Math.max(count, row.type === 'group' ? row.count : 0), 0);
    for (const row of rows) {
      if (row.type === 'note') this.writeNote(row);
      else if (row.type === 'line') this.writeLine(row);
      else this.writeGroup(row, most.toLocaleString('en').length);
    }
  }

  finish(): PageView {
    return {
      text: this.lines.join('\n'),
      lineIds: new Uint32Array(this.ids),
      levels: new Uint8Array(this.levels),
      patterns: new Uint32Array(this.patterns),
      spans: new Uint32Array(this.spans),
      markers: this.markers,
      addresses: byText(this.addresses.values()),
    };
  }

  private writeLine(entry: LineEntry): void {
    const { writer, time, level, id, pattern } = entry;
    const stamp = this.stampOf(time);
    const own = this.layout.tags.get(writer) ?? '';
    const tag = this.tagWidth > 0 ? own.padEnd(this.tagWidth + 1) : '';
    const head = tag + (stamp && `${stamp} `);
    this.colour(0, own.length, writer.colour);
    this.colour(tag.length, tag.length + stamp.length, 'grey');
    this.writeText(entry, head);
    for (const line of shownLine(entry, this.layout.options).below) {
      this.colour(0, own.length, writer.colour);
      this.push(tag.padEnd(head.length) + TRACE_INDENT + line, id, level | LINE.continues, pattern);
    }
  }

  private writeGroup({ first, last, count }: Group, countWidth: number): void {
    const { newPatterns } = this.layout;
    const flag = newPatterns.size === 0 ? '' : newPatterns.has(first.pattern) ? 'NEW ' : '    ';
    const counted = `${flag}${count.toLocaleString('en').padStart(countWidth)}x  `;
    const [from, to] = [first, last].map(({ time, text }) => this.clockOf(time || (timeOfLine(text) ?? NaN), !time));
    const times = from && to ? `${from} to ${to}  ` : '';
    this.colour(0, flag.trim().length, 'magenta');
    this.colour(counted.length, counted.length + times.length, 'grey');
    this.writeText(first, counted + times);
  }

  private writeText(entry: LineEntry, given: string): void {
    const { options, world, namespace, newPatterns } = this.layout;
    const { text, spans, mentions } = shownLine(entry, options);
    const head = given || (text.startsWith(MARKER) ? ' ' : '');
    for (const { start, end, colour } of spans) this.colour(head.length + start, head.length + end, colour);
    for (const mention of world ? mentions : []) {
      const key = `${mention.host} ${mention.port} ${mention.isSurelyHost}`;
      const known = this.addresses.get(key) ?? {
        resolution: world && resolveMention(world, mention, namespace),
        places: [],
      };
      this.addresses.set(key, known);
      if (!(entry.time < (known.resolution?.since ?? 0)))
        known.places.push(this.lines.length, head.length + mention.end);
    }
    const { pattern } = standsAlone(entry) ? entry : (entry.head ?? entry);
    const isNew = !options.isGrouped && standsAlone(entry) && newPatterns.has(pattern);
    this.lineOf.set(entry, this.lines.length);
    this.push(head + text, entry.id, entry.level | (isNew ? LINE.isNew : 0), pattern);
  }

  /** A short time has no date, so a marker gives it wherever it is not today's or the last line's. */
  private stampOf(time: number): string {
    const second = Math.floor(time / 1000);
    const { times } = this.layout.options;
    if (times === 'none' || Number.isNaN(time)) return '';
    if (times === 'full') return this.clockOf(time, true);
    if (second === this.clock.second) return this.clock.text;
    this.clock = { second, text: this.clockOf(time, false) };
    const day = new Date(time).toDateString();
    if (day !== this.day) this.writeNote({ text: (this.day = day), tone: 'note' });
    return this.clock.text;
  }

  /** A line's own time may name no zone, and `isAsWritten` leaves it unconverted. */
  private clockOf(time: number, isAsWritten: boolean): string {
    if (!(Math.abs(time) < DAY_MS * 1e6)) return '';
    const date = new Date(time);
    if (this.layout.options.times === 'full') return date.toISOString();
    return isAsWritten ? date.toISOString().slice(11, 19) : date.toTimeString().slice(0, 8);
  }

  /** Of the line that is written next. */
  private colour(start: number, end: number, colour: LogColour): void {
    if (end > start) this.spans.push(this.lines.length, start, end, LOG_COLOURS.indexOf(colour));
  }

  private push(text: string, id: number, level = 0, pattern = 0): void {
    this.lines.push(text);
    this.ids.push(id);
    this.levels.push(level);
    this.patterns.push(pattern);
  }
}

/** A client's port differs on each line, and thousands of notes would be slow to send. */
function byText(addresses: Iterable<{ resolution?: Resolution; places: number[] }>): LogView['addresses'] {
  const notes = new Map<string, { isProblem: boolean; places: number[][] }>();
  for (const { resolution, places } of addresses) {
    if (!resolution || places.length === 0) continue;
    const note = notes.get(resolution.text) ?? { isProblem: resolution.isProblem, places: [] };
    notes.set(resolution.text, note);
    note.places.push(places);
  }
  return [...notes].map(([text, { isProblem, places }]) => ({
    text: oneLine(text),
    isProblem,
    places: new Uint32Array(places.flat()),
  }));
}
