import type { Detection } from '../model/detection';
import type { Message } from '../model/facts';
import type { Origin } from '../model/origin';
import { timeOfLine } from '../patterns/log-line';
import type { World } from '../world/world';
import { failedRunOf } from './failed-runs';
import { firstFatalLine } from './fatal-line';

/** Longer than a client goes on retrying before it gives up. */
const OUTLIVED_MS = 600_000;
const TIMED_LINES = 30;

export type Attribution = Pick<Detection, 'subject' | 'container' | 'severity' | 'output' | 'tier'>;

/**
 * Whose fault a message tells of, and how much it weighs. An error that its program outlived is a warning, and so
 * is never made the cause of that program's crash.
 */
export function attribute(world: World, message: Message): Attribution {
  const { subject = null, container, section: output, level, source } = message;
  const attribution = { subject, container, output };
  if (
    source === 'text' &&
    !output?.isSample &&
    (level === 'debug' || level === 'info' || level === 'warning' || wasOutlived(world, message))
  )
    return { ...attribution, severity: 'warning', tier: subject ? 'secondary' : undefined };
  return { ...attribution, severity: 'error', tier: subject ? 'workload' : undefined };
}

function wasOutlived(world: World, message: Message): boolean {
  const { subject, container = '', section, lastAt } = message;
  const pod = world.pod(subject);
  if (pod?.ready && !pod.containers.some((each) => failedRunOf(world, pod, each))) return true;
  const lines = subject && section?.isLog && world.log(subject, container);
  if (!subject || !lines) return false;
  const endedAt = lines.slice(-TIMED_LINES).map(timeOfLine).findLast(Boolean);
  if (lastAt && endedAt && endedAt - lastAt > OUTLIVED_MS) return true;
  const last = message.occurrences?.at(-1)?.origin ?? message.origin;
  return !!pod && lineOf(last) < lineOf(world.logOrigin(subject, container, firstFatalLine(lines)));
}

export function lineOf(origin: Origin): number {
  return 'line' in origin ? origin.line : 0;
}
