import type { TextRange } from './origin';
import type { ObjectRef } from './ref';

/** One line of a program's output, and where it stands in the text. Each stage of reading may shorten it. */
export interface Line extends TextRange {
  text: string;
  /** How wide it was on screen, its prefixes included. */
  width: number;
  /** It starts with a logger's stamp, and so is no prompt, row, field or frame. Most lines of a large text are. */
  isRecord: boolean;
  /** What a collector put before it, if that holds a time. */
  stamp: string | undefined;
  /** Whose it is, where a prefix says so. */
  writer: Writer | undefined;
  /** `whole`: a collector marked its start. `partial`: the runtime split it here. `boxed`: a border was drawn around it. */
  framing: 'whole' | 'partial' | 'boxed' | undefined;
  /** Of a row of a Markdown table, whose bars alone show an empty cell. */
  cells: string[] | undefined;
}

export interface Writer {
  subject?: ObjectRef;
  container?: string;
  /** A systemd unit's name for itself. */
  program?: string;
}
