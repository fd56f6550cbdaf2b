// A transcript as the editor shows it, and as it is saved.
import { counted, oneLine } from '../../core/util/format';
import type { World } from '../../core/world/world';
import { MARKER, type LogView } from '../../protocol/logs';
import type { Entry, Note, Writer } from './entries';
import type { LogEvidence } from './evidence';
import { Page } from './page';
import type { Transcript } from './transcript';
import { tagsOf } from './writers';

export interface Framing {
  top: readonly Note[];
  bottom: readonly Note[];
  /** Absent while what it shows may be out of date. */
  world?: World;
  namespace?: string;
  evidence?: LogEvidence;
  focus?: Entry | Note;
}

export function logView(transcript: Transcript, { top, bottom, world, namespace, evidence, focus }: Framing): LogView {
  transcript.read();
  const { options, novelty } = transcript;
  const { selection, buffer } = transcript.shown;
  const news = novelty.newPatterns();
  const rows = selection?.rows(news.all) ?? buffer.all();
  // Of all lines, so that a tag does not change with the filter.
  const writers = writersOf([...buffer.all(), ...(selection?.buffer.all() ?? [])]);
  const tags = tagsOf(writers);
  const page = new Page({ options, tags, newPatterns: news.all, world, namespace });
  const state = stateNotes(transcript, news.errors);
  for (const note of [...top, ...(options.isGrouped ? state : transcript.droppedNote())]) page.writeNote(note);
  page.writeRows(rows);
  for (const note of [...bottom.slice(0, -1), ...(options.isGrouped ? [] : state), ...bottom.slice(-1)])
    page.writeNote(note);
  const detailOf = ({ revision }: Writer): string =>
    !revision || !novelty.newest ? '' : revision === novelty.newest ? 'newest revision' : 'older revision';
  const first = buffer.all().find(({ isPinned }) => !isPinned);
  return {
    ...page.finish(),
    ...(evidence?.marksOn(page) ?? { marks: [], chains: [] }),
    writers: writers.map((each) => ({
      pod: each.pod,
      container: each.container,
      tag: tags.get(each) ?? '',
      detail: detailOf(each),
    })),
    earlierUntil: buffer.dropped > 0 || buffer.end < Infinity ? first?.order : undefined,
    isUnmasked: options.isUnmasked,
    laterFrom: buffer.end < Infinity ? buffer.end : undefined,
    focus: focus && (options.isGrouped ? 0 : (page.lineOf.get(focus) ?? page.lines.length - 1)),
  };
}

/** The lines that pass the filter, masked, as `kubectl logs --prefix --timestamps` prints them. */
export function savedText(transcript: Transcript, top: readonly Note[]): string {
  const { selection, passing } = transcript.shown;
  const entries = passing.all();
  // The filter's words are left out: they may be a secret.
  const filtered = selection?.isFiltered ? [{ text: 'Only the lines that passed a filter.' }] : [];
  const notes = [...top, ...filtered, ...transcript.droppedNote()];
  const masked = transcript.maskedAgain(entries);
  const lines = entries.map((entry) => {
    if (entry.type === 'note') return MARKER + oneLine(entry.note.text);
    const { writer, time } = entry;
    return `[pod/${writer.pod}/${writer.container}] ${Number.isNaN(time) ? '' : `${new Date(time).toISOString()} `}${masked.get(entry)}`;
  });
  return `${[...notes.map(({ text }) => MARKER + oneLine(text)), ...lines].join('\n')}\n`;
}

/** They stand where the reader is: above groups, and below lines. */
function stateNotes({ options, shown: { selection }, novelty }: Transcript, newErrors: number): Note[] {
  const notes: Note[] = selection ? [selection.note()] : [];
  if (options.isUnmasked) notes.push({ text: 'Shown as printed: secrets are not masked.', tone: 'warning' });
  const older = novelty.olderLines().toLocaleString('en');
  if (options.isGrouped && novelty.newest) {
    const text =
      older === '0'
        ? 'No line of an older revision was read, so none is called new.'
        : `NEW is in the newest revision, and in none of the ${older} lines read from older ones.`;
    notes.push({ text, tone: 'note' });
  } else if (newErrors > 0) {
    const text = `${counted(newErrors, 'error')} ${newErrors === 1 ? 'is' : 'are'} new in this revision: see Group Repeats.`;
    notes.push({ text, tone: 'warning', action: 'group' });
  }
  return notes;
}

function writersOf(entries: readonly Entry[]): Writer[] {
  const writers = new Set<Writer>();
  for (const entry of entries) if (entry.type === 'line') writers.add(entry.writer);
  return [...writers];
}
