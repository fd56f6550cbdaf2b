import type { Line, Writer } from '../../model/line';
import type { TextOrigin } from '../../model/origin';

export type { Line, Writer };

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
