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

/** Its last character. `at` and `endsWith` are calls that V8 does not inline, and every line is asked several times. */
export function lastOf(text: string): string {
  return text.length > 0 ? text.charAt(text.length - 1) : '';
}

export function originOf({ text, line, column, endLine, endColumn }: Line, file: string | undefined): TextOrigin {
  const start = column + indentOf(text);
  return { type: 'text', file, line, column: line < endLine || start < endColumn ? start : column, endLine, endColumn };
}
