// Why a program says that it ended: its fatal line, and the deepest cause that its runtime prints with it.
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

const MAX_LENGTH = 320;
/** Node.js and .NET print an inner error within the outer one's stack. */
const INNER = /^\s*(?:\[cause\]: |---> )\S/;
const PYTHON_CHAIN = /^(?:The above exception was the direct cause|During handling of the above exception)/;
const TRACEBACK = /^Traceback \(most recent call last\)/;
const RUST_CHAIN = /^Caused by:$/;
const LEAD_IN_LINES = 6;

export interface LastWords {
  /** The deepest cause first. */
  indexes: readonly number[];
  text: string;
}

/** Undefined if no line reads as an error. */
export const lastWords = onceForEachLog((lines): LastWords | undefined => {
  const fatal = fatalLine(lines);
  if (!fatal?.readsAsError) return undefined;
  const said = (index: number): string => withoutHeader(quote(lines[index] ?? ''));
  const chain = lines.findLastIndex((line) => RUST_CHAIN.test(line));
  const cause = chain > fatal.index - 2 && chain >= 0 ? lastIndented(lines, chain) : causeOf(lines, fatal.index);
  if (cause === undefined || said(fatal.index).includes(said(cause)))
    return { indexes: [fatal.index], text: gist(said(fatal.index)) };
  const outer = clippedInside(said(fatal.index).replace(/:$/, ''), MAX_LENGTH / 2);
  const inner = gist(said(cause).replace(/^(?:\[cause\]:|--->|\d+:) /, ''));
  return { indexes: [cause, fatal.index], text: `${inner} (${outer})` };
});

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

function lastIndented(lines: readonly string[], heading: number): number | undefined {
  let last = heading;
  while (/^\s+\S/.test(lines[last + 1] ?? '')) last++;
  return last > heading ? last : undefined;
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
