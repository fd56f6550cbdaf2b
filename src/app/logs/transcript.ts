import { fatalLine } from '../../core/analysis/fatal-line';
import { resolveMention, type Resolution } from '../../core/logs/addresses';
import { LogBuffer, MAX_LOG_CHARACTERS, MAX_LOG_LINES } from '../../core/logs/buffer';
import { patternsIn } from '../../core/patterns/message-pattern';
import { oneLine } from '../../core/util/format';
import type { World } from '../../core/world/world';
import { MARKER, type LogView } from '../../protocol/logs';
import { MAX_SHOWN_LENGTH, shownLine, type Entry, type LineEntry, type Note, type NoteEntry } from './entries';

/** Lines on each side of the crash that outlast the buffer's limit. */
const PINNED_AROUND = 50;
const STAMP_LENGTH = 21;

export interface Framing {
  top: readonly Note[];
  bottom: readonly Note[];
  /** Absent while what it shows may be out of date. */
  world?: World;
  focus?: Entry | Note;
}

/** The lines and markers of one log document. */
export class Transcript {
  private readonly buffer = new LogBuffer<Entry>();
  private pinned: Entry[] = [];
  private failure?: Entry;
  private lastId = 0;

  constructor(
    private readonly namespace: string | undefined,
    private readonly redact: (text: string) => string,
  ) {}

  addLine(line: Pick<LineEntry, 'key' | 'prefix' | 'time' | 'raw' | 'order'>): void {
    const { key, prefix, time, raw, order } = line;
    const size = prefix.length + STAMP_LENGTH + Math.min(raw.length, MAX_SHOWN_LENGTH);
    this.buffer.add({ type: 'line', id: ++this.lastId, key, prefix, time, raw, order, size });
  }

  /** By default, after all that is there. */
  addNote(note: Note, order = this.buffer.newest): NoteEntry {
    const entry: NoteEntry = { type: 'note', id: ++this.lastId, note, order, size: note.text.length };
    this.buffer.add(entry);
    return entry;
  }

  holds(entry: Entry): boolean {
    return this.buffer.all().includes(entry);
  }

  /** The line that says what went wrong, among a member's lines with ids in this range. It is kept from now on. */
  pinFatalLine(key: string, afterId = 0, beforeId = Infinity): Entry | undefined {
    const lines = this.buffer
      .all()
      .filter((each): each is LineEntry => each.type === 'line' && each.key === key)
      .filter(({ id }) => id > afterId && id < beforeId);
    const texts = lines.map((line) => shownLine(line, this.redact).text);
    const fatal = fatalLine(texts);
    if (!fatal) return undefined;
    const { index } = fatal;
    // A wording that the rules know gets its mark from them.
    this.failure = fatal.readsAsError && !patternsIn(texts[index] ?? '') ? lines[index] : undefined;
    for (const entry of this.pinned) entry.isPinned = false;
    this.pinned = lines.slice(Math.max(0, index - PINNED_AROUND), index + PINNED_AROUND);
    for (const entry of this.pinned) entry.isPinned = true;
    return lines[index];
  }

  view({ top, bottom, world, focus }: Framing): LogView {
    const lines: string[] = [];
    const ids: number[] = [];
    const view: Pick<LogView, 'markers' | 'focus' | 'failure'> = { markers: [] };
    const addresses = new Map<string, { resolution?: Resolution; places: number[] }>();
    const write = (item: Entry | Note, text: string): void => {
      if (item === focus) view.focus = lines.length;
      if (item === this.failure) view.failure = lines.length;
      ids.push('id' in item ? item.id : 0);
      lines.push(text);
    };
    const writeNote = (item: NoteEntry | Note): void => {
      const { text, tone, action } = 'note' in item ? item.note : item;
      view.markers.push({ line: lines.length, tone, action });
      write(item, MARKER + oneLine(text));
    };

    [...top, ...this.droppedNote()].forEach(writeNote);
    for (const entry of this.buffer.all()) {
      if (entry.type === 'note') {
        writeNote(entry);
        continue;
      }
      const { head, text, mentions } = shownLine(entry, this.redact);
      for (const mention of world ? mentions : []) {
        const key = `${mention.host} ${mention.port} ${mention.isSurelyHost}`;
        const known = addresses.get(key) ?? {
          resolution: world && resolveMention(world, mention, this.namespace),
          places: [],
        };
        addresses.set(key, known);
        if (!(entry.time < (known.resolution?.since ?? 0))) known.places.push(lines.length, head.length + mention.end);
      }
      write(entry, head + text);
    }
    bottom.forEach(writeNote);
    if (focus) view.focus ??= lines.length - 1;
    return { ...view, text: lines.join('\n'), lineIds: Uint32Array.from(ids), addresses: byText(addresses.values()) };
  }

  private droppedNote(): Note[] {
    const { dropped } = this.buffer;
    if (dropped === 0) return [];
    const [count, lines] = [dropped, MAX_LOG_LINES].map((number) => number.toLocaleString('en'));
    const kept = this.pinned.length > 0 ? ', and the lines around the failure' : '';
    const limit = `${lines} lines or ${MAX_LOG_CHARACTERS / 1e6} MB`;
    return [{ text: `${count} earlier lines were dropped. This keeps the last ${limit}${kept}.`, tone: 'note' }];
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
    places: Uint32Array.from(places.flat()),
  }));
}
