import type { RequestEvidence } from '../../model/detection';
import type { ContainerFacts, PodFacts } from '../../model/facts';
import { levelOfLine } from '../../patterns/log-level';
import { shapeOfLine } from '../../patterns/log-pattern';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { isCurrentPod } from '../current';
import { failedRunOf } from '../failed-runs';
import { fatalLine, isMild, onceForEachLog } from '../fatal-line';
import { failureOf } from './failures';

/** Most containers are ready by then, and cost no request. */
const QUIET_SECONDS = 10;
const LOG_REFRESH_MS = 30_000;
/** An error in the first moments may only be a race with what starts beside it. */
const SETTLE_SECONDS = 30;
const REPEATS = 3;

/** A container that runs, and is not ready. */
export interface Unready {
  pod: PodFacts;
  container: ContainerFacts;
  /** Since it started. */
  seconds?: number;
  hasSettled: boolean;
}

/** Leaves out those that are between two crashes. */
export const unreadyContainers = onceForEachWorld((world): readonly Unready[] =>
  world.pods.flatMap((pod) => {
    if (pod.ready || !isCurrentPod(world, pod)) return [];
    return pod.containers.flatMap((container) => {
      const { state, ready } = container;
      if (ready || state?.type !== 'running') return [];
      if (failedRunOf(world, pod, container)?.isUpAgain === false) return [];
      const uptime = world.secondsSince(state.startedAt ?? pod.createdAt);
      const seconds = uptime === undefined ? undefined : Math.max(uptime, probedFor(world, pod, container));
      return { pod, container, seconds, hasSettled: (seconds ?? Infinity) >= SETTLE_SECONDS };
    });
  }),
);

/** Its pod stopped being ready during this run, so it had been. */
export function wasReady({ readyChangedAt = 0, ready }: PodFacts, { state }: ContainerFacts): boolean {
  return !ready && state?.type === 'running' && readyChangedAt > (state.startedAt ?? Infinity) + 1000;
}

/** Pasted YAML does not say when it was taken, but its events show how long a first run has lasted at least. */
function probedFor(world: World, pod: PodFacts, { name, restarts }: ContainerFacts): number {
  if (world.hasClock || restarts > 0) return 0;
  const failure = failureOf(world, pod.ref, name, 'readiness') ?? failureOf(world, pod.ref, name, 'startup');
  const { lastAt = 0, firstAt = lastAt } = failure?.message ?? {};
  return failure ? (lastAt - firstAt) / 1000 + (failure.probe?.initialDelaySeconds ?? 0) : 0;
}

/** Asks for what it is writing now, unless the log of a failed run says more. An init container may be waiting too. */
export function askForCurrentLog(
  world: World,
  request: RequestEvidence,
  { pod, container, seconds = 0 }: Unready,
): void {
  if (seconds < QUIET_SECONDS || failedRunOf(world, pod, container)) return;
  const run = `${pod.uid}/${container.restarts}/${Math.floor((world.now ?? 0) / LOG_REFRESH_MS)}`;
  request({ type: 'log', pod: pod.ref, container: container.name, previous: false, run }, pod.ref);
}

/** The index of the error that a running program has not got past: it repeats it, or has said nothing since. */
export const standingError = onceForEachLog((lines): number[] => {
  const fatal = fatalLine(lines);
  if (!fatal?.readsAsError) return [];
  const text = lines[fatal.index] ?? '';
  const shape = shapeOfLine(text);
  const isGrave =
    /^(?:error|fatal)$/.test(levelOfLine(text) ?? '') || /^(?:Caused by|[\w.]{0,200}(?:Error|Exception)):/.test(text);
  const isLast = lines.slice(fatal.index + 1).every((line) => /^\s|^$/.test(line));
  const isRepeated = (): boolean => lines.filter((line) => shapeOfLine(line) === shape).length >= REPEATS;
  return (isGrave && isLast) || (!isMild(text) && isRepeated()) ? [fatal.index] : [];
});
