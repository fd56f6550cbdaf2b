import { mentionsIn, type Mention } from '../../core/logs/addresses';
import type { Buffered } from '../../core/logs/buffer';
import { clipped, oneLine } from '../../core/util/format';
import { MARKER, type LogMarker } from '../../protocol/logs';

export const MAX_SHOWN_LENGTH = 4000;

/** A line that Watchglass adds. */
export interface Note extends Omit<LogMarker, 'line'> {
  text: string;
}

export interface NoteEntry extends Buffered {
  type: 'note';
  id: number;
  note: Note;
}

export interface LineEntry extends Buffered {
  type: 'line';
  id: number;
  /** The member that wrote it. */
  key: string;
  prefix: string;
  time: number;
  /** Not yet redacted. Most lines of a flood are dropped before they are shown, so that work waits. */
  raw: string;
  shown?: ShownLine;
}

export type Entry = NoteEntry | LineEntry;

interface ShownLine {
  head: string;
  text: string;
  mentions: Mention[];
}

export function shownLine(entry: LineEntry, redact: (text: string) => string): ShownLine {
  if (entry.shown) return entry.shown;
  // Colour codes go first, or they could hide a secret from the redactor.
  const text = clipped(redact(plain(entry.raw)), MAX_SHOWN_LENGTH);
  const head = entry.prefix + (Number.isNaN(entry.time) ? '' : `${new Date(entry.time).toISOString().slice(0, 19)}Z `);
  entry.raw = '';
  return (entry.shown = { head: head || (text.startsWith(MARKER) ? ' ' : ''), text, mentions: mentionsIn(text) });
}

/** Keeps tabs, and the spaces before them. */
function plain(text: string): string {
  return text
    .split('\t')
    .map((part) => oneLine(part) + ' '.repeat(part.length - part.replace(/(?<! ) +$/, '').length))
    .join('\t');
}
