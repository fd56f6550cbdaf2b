// What a log document is made of.
import type { Mention } from '../../core/logs/addresses';
import type { Buffered } from '../../core/logs/buffer';
import type { ReadableLine } from '../../core/logs/json-line';
import type { LogColour } from '../../core/model/log-style';
import type { LogMarker, LogOptions } from '../../protocol/logs';

/** A line that Watchglass adds. */
export interface Note extends Omit<LogMarker, 'line'> {
  text: string;
}

/** A container that writes to the log. In a file whose lines name none, its names are empty. */
export interface Writer {
  pod: string;
  container: string;
  revision?: string;
  colour: LogColour;
  /** How many of its runs have ended in this log. */
  runs: number;
  /** The marker of the last of them. */
  exit?: NoteEntry;
  /** Its last line that was read. */
  last?: LineEntry;
  /** Its last few, unmasked. */
  recent: readonly string[];
}

export interface NoteEntry extends Buffered {
  type: 'note';
  id: number;
  note: Note;
  /** Whose run ended here. */
  exitOf?: Writer;
}

export interface LineEntry extends Buffered {
  type: 'line';
  id: number;
  writer: Writer;
  run: number;
  /** When the node got it, or NaN. */
  time: number;
  printed: string;
  /** Without a private key's lines. Once it has been read, without any secret or control character. */
  text: string;
  /** `LINE` bits. */
  level: number;
  pattern: number;
  /** The error that it goes on from, as a line of a stack trace does. */
  head?: LineEntry;
  /** The last error of a run that failed. */
  isFatal?: boolean;
  shown?: ShownLine;
}

export type Entry = NoteEntry | LineEntry;

export type LineForm = Pick<LogOptions, 'isRaw' | 'isUnmasked'>;

export interface ShownLine extends ReadableLine, LineForm {
  mentions: Mention[];
}

/** Whether it has a pattern of its own. One error may have different causes. */
export function standsAlone({ head, text }: LineEntry): boolean {
  return !head || text.startsWith('Caused by: ');
}
