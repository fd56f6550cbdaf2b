import { LINE } from '../model/log-style';
import { inferredLevel, levelOfLine } from '../patterns/log-level';
import { isStackFrame } from './fatal-line';

const GOES_ON = /^(?:\s|$|Caused by: |\[signal )/;

/** The `LINE` bits of a line, given those of the one before it in the same stream. */
export function levelBits(text: string, before: number): number {
  const level = before & LINE.level;
  if (level && (GOES_ON.test(text) || isStackFrame(text)) && !levelOfLine(text)) return level | LINE.continues;
  const own = inferredLevel(text);
  return own === 'error' || own === 'fatal' ? LINE.error : own === 'warning' ? LINE.warning : 0;
}
