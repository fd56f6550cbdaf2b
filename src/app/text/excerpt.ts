import { InputError } from '../../core/model/input-error';
import { clipped } from '../../core/util/format';
import type { Excerpt } from '../../protocol/text';

const LINES_EACH_SIDE = 200;
const MAX_LINE_LENGTH = 5000;

/** The lines around `line`, in bounded memory. It reads no further than it must. */
export async function excerptOf(text: AsyncIterable<string>, line: number): Promise<Excerpt> {
  const firstLine = Math.max(1, line - LINES_EACH_SIDE);
  const lines: string[] = [];
  let current = 1;
  let started = '';
  for await (const chunk of text) {
    for (let from = 0; from < chunk.length;) {
      const end = chunk.indexOf('\n', from);
      if (current >= firstLine && started.length <= MAX_LINE_LENGTH)
        started += chunk.slice(from, end < 0 ? undefined : end);
      if (end < 0) break;
      if (current >= firstLine) lines.push(shown(started));
      if (current++ === line + LINES_EACH_SIDE) return { firstLine, lines };
      started = '';
      from = end + 1;
    }
  }
  if (started) lines.push(shown(started));
  if (firstLine + lines.length <= line) throw new InputError(`The file no longer has a line ${line}. Explain it again`);
  return { firstLine, lines };
}

/** An editor would start a new line at a carriage return. */
function shown(line: string): string {
  return clipped(line.replace(/\r$/, '').replaceAll('\r', ' '), MAX_LINE_LENGTH);
}
