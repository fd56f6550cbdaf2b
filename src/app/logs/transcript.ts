import { fatalLine } from '../../core/analysis/fatal-line';
import { levelBits } from '../../core/analysis/line-levels';
import { TAIL_LINES } from '../../core/evidence/logs';
import { LogBuffer, MAX_LOG_CHARACTERS, MAX_LOG_LINES } from '../../core/logs/buffer';
import { LINE } from '../../core/model/log-style';
import { append } from '../../core/util/collections';
import type { LogOptions } from '../../protocol/logs';
import type { Entry, LineEntry, Note, NoteEntry, Writer } from './entries';
import { patternKey } from './evidence';
import { Novelty } from './novelty';
import { Selection } from './selection';
import { MAX_SHOWN_LENGTH, plain } from './shown-line';
import { Writers } from './writers';

/** Lines on each side of a crash that outlast the buffer's limit. */
const PINNED_AROUND = 50;
/** A tag and a time. */
const HEAD_LENGTH = 16;
/** While every line counts, they are read before the buffer of those that wait could drop any. */
const WAITING_SHARE = 0.4;

/** Masks consecutive lines of one container, and keeps their number. */
export type Redact = (lines: readonly string[]) => readonly string[];

/** The lines and markers of one log document. */
export class Transcript {
  readonly writers = new Writers();
  readonly novelty = new Novelty();
  readonly buffer = new LogBuffer<Entry>();
  selection?: Selection;
  /** Not yet masked or looked at. Most lines of a flood are dropped before they are shown, so that work waits. */
  private waiting = new LogBuffer<Entry>();
  private readonly pins: { opening?: Entry[]; latest?: Entry[] } = {};
  private lastId = 0;

  constructor(
    private readonly redact: Redact,
    public options: LogOptions,
  ) {
    this.selection = Selection.isNeeded(options) ? new Selection(options) : undefined;
  }

  /** Throws on a bad filter, and then nothing has changed. */
  setOptions(options: LogOptions): void {
    const selecting = ({ filter, isGrouped, isRaw, isUnmasked }: LogOptions): string =>
      JSON.stringify([filter, isGrouped, !!filter.text && [isRaw, isUnmasked]]);
    if (selecting(options) !== selecting(this.options)) {
      // The lines that a filter has kept for longer than the buffer stay, as long as some filter wants them.
      const kept = this.selection?.buffer.all() ?? [];
      this.selection = Selection.isNeeded(options) ? new Selection(options) : undefined;
      this.selection?.add([...new Set([...kept, ...this.buffer.all()])]);
    }
    this.options = options;
  }

  /** `text` is the line without what only its stream can tell to be secret. */
  addLine(
    writer: Writer,
    { printed, text, time, order }: Pick<LineEntry, 'printed' | 'text' | 'time' | 'order'>,
  ): void {
    if (order > this.buffer.end) return;
    const size = HEAD_LENGTH + (text.startsWith('{') ? text.length : Math.min(text.length, MAX_SHOWN_LENGTH));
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
    if ((this.selection || this.buffer.keepsOldest) && this.waiting.fullness > WAITING_SHARE) this.read();
  }

  /** By default, after all that is there. */
  addNote(note: Note, order = Math.max(this.buffer.newest, this.waiting.newest)): NoteEntry {
    const entry: NoteEntry = { type: 'note', id: ++this.lastId, note, order, size: note.text.length };
    this.waiting.add(entry);
    return entry;
  }

  holds(entry: Entry): boolean {
    return this.waiting.all().includes(entry) || this.buffer.all().includes(entry);
  }

  /** Takes in the lines that have come, unless it is paused. */
  read(): void {
    if (this.options.isPaused) return;
    const { waiting, buffer, selection } = this;
    this.waiting = new LogBuffer();
    // What is older than a dropped line goes too, or there would be a hole that nothing shows.
    if (waiting.dropped > 0) buffer.dropUpTo(waiting.lastDropped, waiting.dropped);
    if (selection) selection.missed += waiting.dropped;
    const byWriter = new Map<Writer, LineEntry[]>();
    for (const entry of waiting.all()) if (entry.type === 'line') append(byWriter, entry.writer, entry);
    for (const lines of byWriter.values()) this.readLines(lines);
    for (const entry of waiting.all()) buffer.add(entry);
    selection?.add(waiting.all());
  }

  /**
   * The line that says what went wrong in a run. It is kept with its neighbours until another is pinned for the same
   * reason.
   */
  pinFatalLine(writer: Writer, run: number, reason: 'opening' | 'latest'): LineEntry | undefined {
    const lines = [...this.buffer.all(), ...this.waiting.all()]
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
    const { dropped } = this.selection?.buffer ?? this.buffer;
    if (dropped === 0) return [];
    const [count, lines] = [dropped, MAX_LOG_LINES].map((number) => number.toLocaleString('en'));
    const kept = Object.keys(this.pins).length > 0 ? ', and the lines around the failure' : '';
    const limit = `${lines} lines or ${MAX_LOG_CHARACTERS / 1e6} MB`;
    return [{ text: `${count} earlier lines were dropped. This keeps the last ${limit}${kept}.`, tone: 'note' }];
  }

  private readLines(lines: readonly LineEntry[]): void {
    // Colour codes go first, or they could hide a secret from the redactor.
    const masked = this.redact(lines.map(({ text }) => plain(text)));
    lines.forEach((entry, index) => {
      const { writer } = entry;
      const before = writer.last?.run === entry.run ? writer.last : undefined;
      entry.text = masked[index] ?? '';
      entry.level = levelBits(entry.text, before?.level ?? 0);
      entry.head = entry.level & LINE.continues ? (before?.head ?? before) : undefined;
      entry.pattern = patternKey(writer.container, entry.text);
      writer.last = entry;
      this.novelty.note(entry);
    });
  }
}
