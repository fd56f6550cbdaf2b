import type { TextOrigin, TextRange } from '../../model/origin';
import type { ObjectRef } from '../../model/ref';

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

/** One step of reading. It may hold lines back until `end`. */
export interface Stage {
  push(line: Line): void;
  end(): void;
}

export function indentOf(text: string): number {
  let indent = 0;
  while (text[indent] === ' ' || text[indent] === '\t') indent++;
  return indent;
}

export function originOf({ text, line, column, endLine, endColumn }: Line, file: string | undefined): TextOrigin {
  const start = column + indentOf(text);
  return { type: 'text', file, line, column: line < endLine || start < endColumn ? start : column, endLine, endColumn };
}
