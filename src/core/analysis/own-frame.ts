// Where in its own code a program died.
import type { Evidence } from '../model/finding';
import type { ObjectRef } from '../model/ref';
import { framesIn } from '../model/stack-frame';
import type { World } from '../world/world';
import { logEvidence } from './evidence';
import { isStackFrame, onceForEachLog } from './fatal-line';
import { lastWords } from './last-words';

/** Between a message and its stack: more of the message, Go's signal and goroutine, or Rust's note. */
const MAX_LINES_BETWEEN = 6;
const OF_A_TRACE = /^\s|^Caused by: /;

/** Nothing if the fatal line itself names it. */
export function ownFrameEvidence(world: World, pod: ObjectRef, container: string): Evidence[] {
  const index = ownFrame(world.log(pod, container) ?? []);
  return index === undefined
    ? []
    : [{ ...logEvidence(world, pod, container, index), note: 'first frame in its own code' }];
}

/** The innermost of the deepest cause's trace, or else of the trace around that. */
const ownFrame = onceForEachLog((lines): number | undefined => {
  const { indexes = [] } = lastWords(lines) ?? {};
  const [deepest] = indexes;
  if (deepest === undefined) return undefined;
  const isOwn = (index: number): boolean => {
    const line = lines[index] ?? '';
    const [frame] = framesIn(line);
    // A logger's header names the line that logged, which is not where it failed.
    const isOfTrace = isStackFrame(line) || /^\s|panicked at |:in [`']/.test(line);
    return !!frame && !frame.isLibrary && isOfTrace;
  };
  const before: number[] = [];
  for (let index = deepest - 1; OF_A_TRACE.test(lines[index] ?? ''); index--) before.push(index);
  const after: number[] = [];
  for (let index = deepest + 1; index < lines.length && index <= (after.at(-1) ?? deepest) + MAX_LINES_BETWEEN; index++)
    if (isStackFrame(lines[index] ?? '') || /^\t\S+\.go:\d/.test(lines[index] ?? '')) after.push(index);
  // Python prints the innermost frame last, and before the exception.
  const isPython = before.some((index) => /^\s+File "/.test(lines[index] ?? ''));
  const found = (isPython ? before : [...indexes, ...after, ...before.toReversed()]).find(isOwn);
  return found === undefined || indexes.includes(found) ? undefined : found;
});
