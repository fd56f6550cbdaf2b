import type { RequestEvidence } from '../model/detection';
import type { ContainerFacts, Message, PodFacts, Termination, WorkloadFacts } from '../model/facts';
import type { Evidence } from '../model/finding';
import type { FieldPath } from '../model/origin';
import { messagePattern } from '../patterns/message-pattern';
import { counted, duration } from '../util/format';
import { onceForEachWorld } from '../world/once';
import type { World } from '../world/world';
import { containerWords } from './container-words';
import { isCurrentPod } from './current';
import { fieldEvidence } from './evidence';

/** The kubelet forgets its back-off after a run this long, and so do we. */
const STABLE_RUN_SECONDS = 600;
/** One restart after a run this long is an accident, not yet a loop. */
const SHORT_RUN_SECONDS = 60;
/** A text that gives no age counts a ready pod as up for an hour. That is no reason to pass over many kills. */
const UNDATED_RUN_SECONDS = 7200;
const MANY_RESTARTS = 3;

/** The latest failed run of a container that is failing now. */
export interface FailedRun extends Termination {
  pod: PodFacts;
  container: ContainerFacts;
  path: FieldPath;
  seconds?: number;
  /** The kubelet will not restart it. */
  isFinal: boolean;
  /** It failed only once, or its Job will try again, so it may yet pass. */
  mayPass: boolean;
  /** It failed after a long run, and is up again for now. */
  isUpAgain: boolean;
}

export const failedRuns = onceForEachWorld((world): readonly FailedRun[] =>
  world.pods.flatMap((pod) =>
    isCurrentPod(world, pod) ? pod.containers.flatMap((container) => failedRunOf(world, pod, container) ?? []) : [],
  ),
);

export function failedRunOf(world: World, pod: PodFacts, container: ContainerFacts): FailedRun | undefined {
  const { state, lastTermination, restarts } = container;
  const run = state?.type === 'terminated' ? state : lastTermination;
  if (!state || !run || !isFailure(pod, container, run)) return undefined;
  const seconds = run.startedAt && run.finishedAt ? (run.finishedAt - run.startedAt) / 1000 : undefined;
  const uptime = state.type === 'running' ? world.secondsSince(state.startedAt) : 0;
  const isUpAgain = state.type === 'running' && !isLooping(uptime, seconds, restarts);
  // A leak kills a container every hour or so, and never makes a loop.
  const isRecurring = (restarts > 1 || run.reason === 'OOMKilled') && (seconds ?? 0) > SHORT_RUN_SECONDS;
  const isOftenKilled = !world.hasClock && run.reason === 'OOMKilled' && restarts >= MANY_RESTARTS;
  const matters = isOftenKilled ? UNDATED_RUN_SECONDS : isRecurring ? STABLE_RUN_SECONDS : 0;
  if (isUpAgain && (uptime ?? Infinity) >= matters) return undefined;
  // Waiting on an image or a Secret is another fault, and the old exit is history. No reason is given while
  // the next run has been created and not yet started.
  if (state.type === 'waiting' && state.reason && !/CrashLoop|RunContainerError/.test(state.reason)) return undefined;
  const job = pod.owner?.kind === 'Job' ? world.workload(pod.owner) : undefined;
  // A back-off follows a restart, also where a text does not count them.
  const isUncounted = world.isExcerpt && state.type === 'waiting' && state.reason === 'CrashLoopBackOff';
  const failures = Math.max(restarts, isUncounted ? 1 : 0) + Number(state.type !== 'running');
  const isFinal = pod.phase === 'Failed' || (container.restartPolicy === 'Never' && state.type === 'terminated');
  return {
    ...run,
    pod,
    container,
    path: [...container.statusPath, state.type === 'terminated' ? 'state' : 'lastState', 'terminated'],
    seconds,
    isFinal,
    mayPass: isFinal ? !!job && !hasGivenUp(world, job) : isUpAgain || failures < 2,
    isUpAgain,
  };
}

/** A Job's description shows no conditions, only the event. */
function hasGivenUp(world: World, job: WorkloadFacts): boolean {
  const isLastWord = ({ reason }: Message): boolean =>
    reason === 'BackoffLimitExceeded' || reason === 'DeadlineExceeded';
  return job.conditions.Failed?.holds ?? (world.isExcerpt && world.messagesAbout(job).some(isLastWord));
}

export function isFailure(pod: PodFacts, container: ContainerFacts, run: Termination): boolean {
  // A reboot or an eviction ended these, not the container.
  if (run.reason === 'Unknown' || run.reason === 'ContainerStatusUnknown' || pod.reason !== undefined) return false;
  if (container.role === 'sidecar' && pod.phase === 'Failed') return false;
  return (
    run.exitCode !== 0 || (container.role !== 'init' && (container.restartPolicy ?? pod.restartPolicy) === 'Always')
  );
}

/** A crash loop is Running for part of each turn. It is over once a run has clearly outlived the last. */
function isLooping(uptime: number | undefined, lastRunSeconds = 0, restarts: number): boolean {
  if (uptime === undefined || lastRunSeconds > (restarts < 2 ? SHORT_RUN_SECONDS : STABLE_RUN_SECONDS)) return false;
  return uptime < lastRunSeconds * 1.5 + 10;
}

export function exitEvidence(run: FailedRun): Evidence {
  const { container, exitCode, reason, seconds } = run;
  const after = seconds === undefined ? '' : ` after ${seconds < 1 ? 'less than 1 s' : duration(seconds)}`;
  const why = reason && reason !== 'Error' ? ` (${reason})` : '';
  const code = exitCode === undefined ? '' : ` with code ${exitCode}`;
  // A table's row, whose container has no name, may have no column for restarts.
  const restarts = container.name || container.restarts ? `; ${counted(container.restarts, 'restart')}` : '';
  const text = `${containerWords(container.name)} exited${code}${why}${after}${restarts}`;
  return fieldEvidence(run.pod, run.path, text);
}

/** The failed run's log, asked for if it is not at hand. */
export function logOf(world: World, request: RequestEvidence, run: FailedRun): readonly string[] | undefined {
  const { pod, container } = run;
  const previous = container.state?.type !== 'terminated';
  request(
    { type: 'log', pod: pod.ref, container: container.name, previous, run: `${pod.uid}/${run.finishedAt}` },
    pod.ref,
  );
  return world.log(pod.ref, container.name);
}

/** When a loop began: at the pod's start if its runs are short, as far as the status can tell. */
export function failingSince(world: World, run: FailedRun): number | undefined {
  const { pod, container, finishedAt } = run;
  const longestLoop = (container.restarts + 1) * ((run.seconds ?? 0) + 330);
  return (world.secondsSince(pod.createdAt) ?? Infinity) <= longestLoop ? pod.createdAt : finishedAt;
}

// Under a tiny limit it is the runtime's own init that dies, or the runtime will not try.
export const AT_START = messagePattern(
  /container init was OOM-killed|Minimum memory limit allowed is|set memory limit \d{1,12} too low|unable to set memory limit to \d/,
);

export function wasOomKilled({ reason, message = '' }: FailedRun): boolean {
  return reason === 'OOMKilled' || AT_START.test(message);
}
