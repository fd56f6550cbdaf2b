import { fatalLine } from '../../core/analysis/fatal-line';
import { levelBits } from '../../core/analysis/line-levels';
import { TAIL_LINES } from '../../core/evidence/logs';
import { LogBuffer, MAX_LOG_CHARACTERS, MAX_LOG_LINES } from '../../core/logs/buffer';
import { LINE } from '../../core/model/log-style';
import { append } from '../../core/util/collections';
import type { LogOptions } from '../../protocol/logs';
import type { Entry, LineEntry, Note, NoteEntry, Writer } from './entries';
import { patternKey } from './evidence';
import { KeptLines } from './kept-lines';
import { Novelty } from './novelty';
import { MAX_SHOWN_LENGTH, plain } from './shown-line';
import { Writers } from './writers';

/** Lines on each side of a crash that outlast the buffer's limit. */
const PINNED_AROUND = 50;
/** A tag and a time. */
const HEAD_LENGTH = 16;
/** A secret's name may be on an earlier line than its value. */
const CONTEXT_LINES = 4;
/** While every line counts, they are read before the buffer of those that wait could drop any. */
const WAITING_SHARE = 0.4;

/** Masks consecutive lines of one container, and keeps their number. */
export type Redact = (lines: readonly string[]) => readonly string[];

/** The lines and markers of one log document. */
export class Transcript {
  readonly writers = new Writers();
  readonly novelty = new Novelty();
  readonly live = new KeptLines();
  /** Sees each line once it has its level, before any is dropped. */
  onRead?: (entry: LineEntry) => void;
  /** What there was at the pause. */
  private still?: KeptLines;
  /** Not yet masked or looked at. Most lines of a flood are dropped before they are shown, so that work waits. */
  private waiting = new LogBuffer<Entry>();
  private readonly pins: { opening?: Entry[]; latest?: Entry[] } = {};
  private lastId = 0;
  private maskedFor = 0;

  constructor(
    private readonly redact: Redact,
    public options: LogOptions,
    /** Goes up when a secret becomes known. */
    private readonly secretCount = (): number => 0,
  ) {
    this.live.select(options);
  }

  get shown(): KeptLines {
    return this.still ?? this.live;
  }

  /** Throws on a bad filter, and then nothing has changed. */
  setOptions(options: LogOptions): void {
    const selecting = ({ filter, isGrouped, isRaw, isUnmasked }: LogOptions): string =>
      JSON.stringify([filter, isGrouped, !!filter.text && [isRaw, isUnmasked]]);
    if (selecting(options) !== selecting(this.options))
      for (const each of [this.live, this.still]) each?.select(options);
    this.still = options.isPaused ? (this.still ?? this.live.copy()) : undefined;
    this.options = options;
  }

  /** `text` is the line without what only its stream can tell to be secret. */
  addLine(
    writer: Writer,
    { printed, text, time, order }: Pick<LineEntry, 'printed' | 'text' | 'time' | 'order'>,
  ): void {
    const { history } = this.options;
    // A request's `sinceTime` has whole seconds.
    if (order > this.live.buffer.end || (history.type === 'since' && order < history.time)) return;
    const size = HEAD_LENGTH + (text.startsWith('{') ? unfoldedSize(text) : Math.min(text.length, MAX_SHOWN_LENGTH));
    const id = ++this.lastId;
    this.waiting.add({
      type: 'line',
      id,
      writer,
      run: writer.runs,
      time,
      printed,
      text,
      level: 0,
      pattern: 0,
      order,
      size,
    });
    const countsAll = this.live.selection || history.type !== 'recent';
    if (countsAll && this.waiting.fullness > WAITING_SHARE) this.read();
  }

  /** By default, after all that is there. */
  addNote(note: Note, order = Math.max(this.live.buffer.newest, this.waiting.newest)): NoteEntry {
    const entry: NoteEntry = { type: 'note', id: ++this.lastId, note, order, size: note.text.length };
    this.waiting.add(entry);
    return entry;
  }

  holds(entry: Entry): boolean {
    return this.waiting.all().includes(entry) || this.live.buffer.all().includes(entry);
  }

  /** Takes in the lines that have come. */
  read(): void {
    const { waiting } = this;
    this.waiting = new LogBuffer();
    for (const lines of byWriter(waiting.all())) this.readLines(lines);
    this.live.add(waiting);
    if (this.maskedFor === this.secretCount()) return;
    this.maskedFor = this.secretCount();
    const kept = [this.live, this.still].flatMap((each) => [
      ...(each?.buffer.all() ?? []),
      ...(each?.selection?.kept() ?? []),
    ]);
    for (const [entry, text] of this.maskedAgain([...new Set(kept)]))
      if (entry.type === 'line' && entry.text !== text) Object.assign(entry, { text, shown: undefined });
  }

  /** Each line's text, masked again: a secret may have become known since it came. */
  maskedAgain(entries: readonly Entry[]): Map<Entry, string> {
    return new Map(
      byWriter(entries).flatMap((lines) => {
        const masked = this.redact(lines.map(({ text }) => text));
        return lines.map((line, index) => [line, masked[index] ?? ''] as const);
      }),
    );
  }

  /**
   * The line that says what went wrong in a run. It is kept with its neighbours until another is pinned for the same
   * reason.
   */
  pinFatalLine(writer: Writer, run: number, reason: 'opening' | 'latest'): LineEntry | undefined {
    const lines = [...this.live.buffer.all(), ...this.waiting.all()]
      .filter((each): each is LineEntry => each.type === 'line' && each.writer === writer && each.run === run)
      .slice(-TAIL_LINES);
    const fatal = fatalLine(lines.map(({ text }) => plain(text)));
    const line = fatal && lines[fatal.index];
    if (!line) return undefined;
    line.isFatal ||= fatal.readsAsError && reason === 'latest';
    const pinned = (): Entry[] => Object.values(this.pins).flat();
    for (const entry of pinned()) entry.isPinned = false;
    this.pins[reason] = lines.slice(Math.max(0, fatal.index - PINNED_AROUND), fatal.index + PINNED_AROUND);
    for (const entry of pinned()) entry.isPinned = true;
    return line;
  }

  droppedNote(): Note[] {
    const { dropped } = this.shown.passing;
    if (dropped === 0) return [];
    const [count, lines] = [dropped, MAX_LOG_LINES].map((number) => number.toLocaleString('en'));
    const kept = Object.keys(this.pins).length > 0 ? ', and the lines around the failure' : '';
    const limit = `${lines} lines or ${MAX_LOG_CHARACTERS / 1e6} MB`;
    return [{ text: `${count} earlier lines were dropped. This keeps the last ${limit}${kept}.`, tone: 'note' }];
  }

  private readLines(lines: readonly LineEntry[]): void {
    const writer = lines[0]?.writer;
    if (!writer) return;
    // Colour codes go first, or they could hide a secret from the redactor.
    const texts = [...writer.recent, ...lines.map(({ text }) => plain(text))];
    const masked = this.redact(texts).slice(writer.recent.length);
    writer.recent = texts.slice(-CONTEXT_LINES);
    lines.forEach((entry, index) => {
      const before = writer.last?.run === entry.run ? writer.last : undefined;
      entry.text = masked[index] ?? '';
      entry.level = levelBits(entry.text, before?.level ?? 0);
      entry.head = entry.level & LINE.continues ? (before?.head ?? before) : undefined;
      entry.pattern = patternKey(writer.container, entry.text, entry.level);
      writer.last = entry;
      this.novelty.note(entry);
      this.onRead?.(entry);
    });
  }
}

function byWriter(entries: readonly Entry[]): LineEntry[][] {
  const lines = new Map<Writer, LineEntry[]>();
  for (const entry of entries) if (entry.type === 'line') append(lines, entry.writer, entry);
  return [...lines.values()];
}

/** Each line that a JSON line unfolds into takes its share of the buffer. */
function unfoldedSize(json: string): number {
  return Math.max(json.length, (json.split('\\n').length - 1) * (MAX_LOG_CHARACTERS / MAX_LOG_LINES));
}
