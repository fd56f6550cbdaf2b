// Which containers a liveness or startup probe is killing.
import type { ContainerFacts, Message, PodFacts, Probe } from '../../model/facts';
import type { Certainty } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { latestMessages } from '../current';
import { failedRunOf, failedRuns, wasOomKilled, type FailedRun } from '../failed-runs';
import { EVENT_LAG_SECONDS, failureOf, isReplaced, probedContainer } from './failures';

const KILLED = messagePattern(
  /failed (?:liveness|startup) probe|is unhealthy.{0,40}, it will be killed and re-created/i,
);
/** What SIGKILL and SIGTERM leave. */
const SIGNAL_CODES = [137, 143];
/** What a program that handles SIGTERM leaves, and a Go program that is process 1 and does not. */
const SHUTDOWN_CODES = [0, 2];

type Kind = 'liveness' | 'startup';

export interface Kill {
  kind: Kind;
  certainty: Certainty;
  message?: Message;
  pod?: PodFacts;
  container?: ContainerFacts;
  run?: FailedRun;
}

export const probeKills = onceForEachWorld((world): readonly Kill[] => {
  const announced = latestMessages(world, ({ text }) => KILLED.test(text)).flatMap((message) =>
    announcedKill(world, message),
  );
  const isAnnounced = new Set(announced.map(({ container }) => container));
  const unannounced = failedRuns(world).flatMap((run) =>
    isAnnounced.has(run.container) ? [] : inferredKill(world, run),
  );
  return [...announced, ...unannounced];
});

function announcedKill(world: World, message: Message): Kill[] {
  const kind = kindIn(message.text);
  const pod = world.pod(message.subject);
  const container = probedContainer(world, message);
  const kill: Kill = { kind, certainty: 'confirmed', message, pod, container };
  if (isReplaced(world, message)) return [];
  if (!pod || !container?.state) return [kill];
  const run = failedRunOf(world, pod, container);
  if (run && wasOomKilled(run)) return [];
  const saidAt = message.lastAt ?? Infinity;
  // A process that ignores SIGTERM runs on through the grace period.
  const { state } = container;
  const isDying = state.type === 'running' && saidAt > (state.startedAt ?? Infinity);
  if (isDying) return [{ ...kill, run }];
  if (!run) return [];
  if (saidAt >= (run.startedAt ?? 0)) return [{ ...kill, run }];
  const mayLag = (world.secondsSince(saidAt) ?? 0) < EVENT_LAG_SECONDS && looksKilled(run, container.probes[kind]);
  return mayLag ? [{ ...kill, run, certainty: 'likely' }] : [];
}

/** No event announces the kill: it was dropped, or events cannot be read. */
function inferredKill(world: World, run: FailedRun): Kill[] {
  const { pod, container } = run;
  if (wasOomKilled(run)) return [];
  const failure =
    failureOf(world, pod.ref, container.name, 'liveness') ?? failureOf(world, pod.ref, container.name, 'startup');
  const kind = failure ? kindIn(failure.message.text) : container.probes.startup ? 'startup' : 'liveness';
  if (!looksKilled(run, container.probes[kind])) return [];
  if (failure) return [{ kind, certainty: 'likely', pod, container, run }];
  return world.covers('Event', pod.ref.namespace) ? [] : [{ kind, certainty: 'possible', pod, container, run }];
}

function kindIn(text: string): Kind {
  return /startup probe/i.test(text) ? 'startup' : 'liveness';
}

/** The soonest that the probe can give up: its first try may come right after the delay. */
export function patience({ initialDelaySeconds, periodSeconds, failureThreshold }: Probe): number {
  return initialDelaySeconds + periodSeconds * (failureThreshold - 1);
}

/** It lasted until the probe could give up, and then died of a signal or shut down at just that time. */
function looksKilled({ seconds, exitCode = -1 }: FailedRun, probe: Probe | undefined): boolean {
  if (!probe || seconds === undefined || seconds < Math.max(1, patience(probe) - 1)) return false;
  const isOnCue = seconds <= patience(probe) + 2 * probe.periodSeconds + 5;
  return SIGNAL_CODES.includes(exitCode) || (isOnCue && SHUTDOWN_CODES.includes(exitCode));
}
