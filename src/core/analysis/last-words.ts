// Why a program says that it ended: its fatal line, and the deepest cause that its runtime prints with it.
import { levelOfLine } from '../patterns/log-level';
import { timeOfLine } from '../patterns/log-line';
import { clippedInside } from '../util/format';
import { quote } from './evidence';
import {
  fatalLine,
  givesNoReason,
  isMild,
  isStackFrame,
  onceForEachLog,
  readsAsError,
  withoutHeader,
} from './fatal-line';
import { isSentence } from './prose';

const MAX_LENGTH = 320;
/** Node.js and .NET print an inner error within the outer one's stack. */
const INNER = /^\s*(?:\[cause\]: |---> )\S/;
const PYTHON_CHAIN = /^(?:The above exception was the direct cause|During handling of the above exception)/;
const TRACEBACK = /^Traceback \(most recent call last\)/;
const RUST_CHAIN = /^Caused by:$/;
const POSTGRES_DETAIL = /\b(?:DETAIL|HINT): {2}/;
const DETAIL = new RegExp(String.raw`^\s+\S|^(?:[-*]|\[\d+\]:) |${POSTGRES_DETAIL.source}`);
const ANOTHER_PART =
  /^\s*(?:Caused by:|[Uu]sage\b|[Ss]tack (?:back)?trace|Require stack|Current thread|For further information)|^[\w.$]*(?:Error|Exception)\b/;
const LEAD_IN_LINES = 6;
const MESSAGE_LINES = 6;
const LAST_LINES = 3;

export interface LastWords {
  /** The deepest cause first. */
  indexes: readonly number[];
  text: string;
}

/** Undefined if no line reads as an error. */
export const lastWords = onceForEachLog((lines): LastWords | undefined => {
  const fatal = fatalLine(lines);
  if (!fatal?.readsAsError) return undefined;
  const whole = (index: number): number[] => [index, ...continuation(lines, index).map((_, at) => index + 1 + at)];
  const said = (indexes: number[]): string =>
    indexes.map((index) => withoutHeader(quote(lines[index] ?? ''))).join(' ');
  const cause = rustRoot(lines, fatal.index) ?? causeOf(lines, fatal.index);
  const own = whole(fatal.index);
  if (cause === undefined || said([fatal.index]).includes(said([cause])))
    return { indexes: own, text: gist(said(own)) };
  const outer = clippedInside(said([fatal.index]).replace(/:$/, ''), MAX_LENGTH / 2);
  const deepest = whole(cause);
  const inner = gist(said(deepest).replace(/^(?:\[cause\]:|--->|\d+:) /, ''));
  if (deepest.includes(fatal.index)) return { indexes: deepest, text: inner };
  return { indexes: [...deepest, fatal.index], text: `${inner} (${outer})` };
});

/** The further lines of a message: up to its stack, or to its last line that is set off as a detail. */
export function continuation(lines: readonly string[], index: number): string[] {
  const next = lines.slice(index + 1, index + 2 + MESSAGE_LINES);
  const end = next.findIndex((line) => !line.trim() || isStackFrame(line) || startsAnew(line));
  const rest = next.slice(0, end < 0 ? MESSAGE_LINES : end);
  return /^\s+at /.test(next[end] ?? '') ? rest : rest.slice(0, rest.findLastIndex((line) => DETAIL.test(line)) + 1);
}

function startsAnew(line: string): boolean {
  if (POSTGRES_DETAIL.test(line)) return false;
  const isRecord = timeOfLine(line) !== undefined || levelOfLine(line) !== undefined;
  return isRecord || isSentence(line) || [ANOTHER_PART, INNER, PYTHON_CHAIN, TRACEBACK].some((each) => each.test(line));
}

/** What a log ends in, for when no line reads as an error. The last line comes first. */
export function lastLines(lines: readonly string[]): LastWords | undefined {
  const indexes = lines.flatMap((line, index) => (line.trim() && !isStackFrame(line) ? index : [])).slice(-LAST_LINES);
  const last = lines[indexes.at(-1) ?? -1];
  return last === undefined ? undefined : { indexes: indexes.toReversed(), text: gist(withoutHeader(quote(last))) };
}

/** A wrapped error has its cause at the end. */
export function gist(text: string): string {
  return clippedInside(text, MAX_LENGTH);
}

function causeOf(lines: readonly string[], fatal: number): number | undefined {
  const text = lines[fatal] ?? '';
  const inner = lines.findLastIndex((line) => INNER.test(line));
  if (inner > fatal) return inner;
  const next = lines.findIndex((line, index) => index > fatal && line.trim());
  // Rust's panics, and lists of what is invalid.
  if (text.endsWith(':') && next > 0 && !isStackFrame(lines[next] ?? '')) return next;
  return pythonRoot(lines, fatal) ?? reasonBefore(lines, fatal);
}

/** Rust lists causes under a heading, and numbers them if there are several. */
function rustRoot(lines: readonly string[], fatal: number): number | undefined {
  const heading = lines.findLastIndex((line) => RUST_CHAIN.test(line));
  let [root, end] = [heading + 1, heading];
  while (heading >= 0 && /^\s+\S/.test(lines[end + 1] ?? '')) if (/^\s+\d+: /.test(lines[++end] ?? '')) root = end;
  return end > heading && end >= fatal ? root : undefined;
}

/** Python prints the first exception of a chain first. */
function pythonRoot(lines: readonly string[], exception: number): number | undefined {
  const before = (end: number): number => lines.findLastIndex((line, index) => index < end && /^\S/.test(line));
  const start = before(exception);
  const link = before(start);
  if (!TRACEBACK.test(lines[start] ?? '') || !PYTHON_CHAIN.test(lines[link] ?? '') || before(link) < 0)
    return undefined;
  return pythonRoot(lines, before(link)) ?? before(link);
}

/** "Exiting" leaves the reason to an earlier line. */
function reasonBefore(lines: readonly string[], fatal: number): number | undefined {
  const text = withoutHeader(lines[fatal] ?? '');
  if (!givesNoReason(text) || /\w: \S+ \S/.test(text.replace(/^\W*\w+\W*:/, ''))) return undefined;
  const index = lines.findLastIndex(
    (line, at) =>
      at < fatal &&
      at >= fatal - LEAD_IN_LINES &&
      readsAsError(line) &&
      !isMild(line) &&
      !isStackFrame(line) &&
      !givesNoReason(line),
  );
  return index < 0 ? undefined : index;
}
