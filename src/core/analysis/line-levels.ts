import type { LogLevel } from '../model/facts';
import { LINE } from '../model/log-style';
import { inferredLevel, levelOfLine } from '../patterns/log-level';
import { isStackFrame } from './fatal-line';

/** Also a Go function on a line of its own, and the rest of an error of PostgreSQL's. */
const GOES_ON = /^(?:\s|$|Caused by: |\[signal |[\w/.-]+\.[\w.*()]+$|.{0,80}\b(?:DETAIL|HINT|CONTEXT|STATEMENT): {2})/;

/** The `LINE` bits of a line, given those of the one before it in the same stream. */
export function levelBits(text: string, before: number): number {
  const level = before & LINE.level;
  if (level && (GOES_ON.test(text) || isStackFrame(text)) && !levelOfLine(text)) return level | LINE.continues;
  const bits = bitsOf(inferredLevel(text));
  // An answer of 4xx is a warning, unless its logger calls it worse.
  return bits === LINE.warning ? Math.max(bits, bitsOf(levelOfLine(text))) : bits;
}

function bitsOf(level: LogLevel | undefined): number {
  return level === 'error' || level === 'fatal' ? LINE.error : level === 'warning' ? LINE.warning : 0;
}
