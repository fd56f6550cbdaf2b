// What failures have left behind: events, statuses and the journal's entries.
import { isWarningEvent } from '../../kinds/event';
import type { Message, PodFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import type { EntryType, TimelineEntry } from '../../model/timeline';
import type { World } from '../../world/world';
import { containerOf } from '../current';
import { controllerOf, podOf, type Members } from './members';
import { hasNeverFailed, statusEntries } from './status-entries';

/** A start that takes longer is an outage, even if the pod gets there in the end. */
const SLOW_START_MS = 300_000;
const USUAL_START_MS = 120_000;
/** A server that is starting refuses, or answers 503. */
const WRONG_ANSWER = /statuscode: (?:40\d|500)/;
const MANY_FAILURES = 10;
/** After a burst of 25 events for a pod, the kubelet sends one in five minutes. */
const HELD_BACK_COUNT = 20;
/** From a container's start, and its probe's delay and period, to the first failure's event. */
const FIRST_PROBE_SECONDS = 5;
const OF_NODE = /^(?:NodeHas(?:DiskPressure|Insufficient)|EvictionThresholdMet|SystemOOM|FreeDiskSpaceFailed)/;

/** Where in a pod's life it failed. Failures of one stage are one story. */
export type Stage =
  'create' | 'schedule' | 'start' | 'run' | 'readiness' | 'eviction' | 'preemption' | 'node-down' | 'node';

export interface Trace {
  stage: Stage;
  at: number;
  until: number;
  subject: ObjectRef;
  owner?: ObjectRef;
  /** Absent once that pod is gone. */
  pod?: PodFacts;
  event?: Message;
}

const STAGE_OF_REASON: Partial<Record<string, Stage>> = {
  FailedCreate: 'create',
  FailedScheduling: 'schedule',
  Evicted: 'eviction',
  Preempted: 'preemption',
  Preempting: 'preemption',
  NodeNotReady: 'node-down',
};
const STAGE_OF_ENTRY: Partial<Record<EntryType, Stage>> = {
  exit: 'run',
  eviction: 'eviction',
  preemption: 'preemption',
};

export function tracesOf(world: World, members: Members): Trace[] {
  const fromEntry = ({ type, at, subject, owner, isFailure }: TimelineEntry, pod?: PodFacts): Trace[] => {
    const stage = STAGE_OF_ENTRY[type];
    return stage && subject && isFailure ? [{ stage, at, until: at, subject, owner, pod }] : [];
  };
  return [
    ...members.events.flatMap((event) => fromEvent(world, event)),
    ...members.pods
      .filter((pod) => !hasNeverFailed(pod))
      .flatMap((pod) => statusEntries(pod).flatMap((entry) => fromEntry(entry, pod))),
    ...journalled(world, members).flatMap((entry) => fromEntry(entry)),
  ];
}

export function journalled(world: World, members: Members): TimelineEntry[] {
  const entries = world.observations.journal?.entries ?? [];
  return entries.filter(({ subject, at, owner }) => subject && members.has(subject, at, owner));
}

export function stageOf(event: Message): Stage | undefined {
  const { reason = '', text, subject } = event;
  const named = STAGE_OF_REASON[reason];
  if (named) return named;
  if (subject?.kind === 'Node') return OF_NODE.test(reason) ? 'node' : undefined;
  if (subject?.kind !== 'Pod') return undefined;
  // Other probes do no harm until they kill.
  if (reason === 'Unhealthy') return text.startsWith('Readiness') ? 'readiness' : undefined;
  if (reason === 'Killing') return /failed \w+ probe/.test(text) ? 'run' : undefined;
  if (reason === 'BackOff' && text.includes('restarting')) return 'run';
  return isWarningEvent(event) && !/^Failed(?:Kill|PreStop)|^ProbeWarning|^DNSConfigForming/.test(reason)
    ? 'start'
    : undefined;
}

function fromEvent(world: World, event: Message): Trace[] {
  const { subject, lastAt: until = 0, firstAt = until } = event;
  const stage = stageOf(event);
  if (!stage || !subject) return [];
  const pod = podOf(world, event);
  const at = stage === 'readiness' ? outageStart(world, event, pod) : firstAt;
  return at === undefined ? [] : [{ stage, at, until, subject, owner: controllerOf(world, subject), pod, event }];
}

/** Undefined for the probes that fail as a pod starts or shuts down, and for too few to have made it unready. */
function outageStart(world: World, event: Message, pod: PodFacts | undefined): number | undefined {
  const { subject, subjectUid: uid, count = 1, lastAt = 0, firstAt = lastAt } = event;
  const container = pod && containerOf(world, event);
  const { periodSeconds = 10, initialDelaySeconds = 0, failureThreshold = 3 } = container?.probes.readiness ?? {};
  if (!subject || count < failureThreshold) return undefined;
  const isStop = ({ text }: Message): boolean => text.startsWith('Stopping container');
  const stoppedAt = world.messagesAbout({ ref: subject, uid }).find(isStop)?.firstAt;
  if (firstAt >= (stoppedAt ?? Infinity)) return undefined;
  if (!pod || pod.deletedAt !== undefined) return neverGotReady(event, stoppedAt, periodSeconds) ? firstAt : undefined;
  if (!pod.ready) return firstAt;
  if ((pod.readyChangedAt ?? 0) < firstAt) return undefined;
  const startedAt = container?.state?.type === 'running' ? (container.state.startedAt ?? 0) : 0;
  const startup = container?.probes.startup;
  const startupSeconds = startup ? startup.initialDelaySeconds + startup.periodSeconds * startup.failureThreshold : 0;
  const firstProbeBy = startedAt + (startupSeconds + initialDelaySeconds + periodSeconds + FIRST_PROBE_SECONDS) * 1000;
  if (firstAt > firstProbeBy) return firstAt;
  // One event counts the failures of the start and those of a later outage, if their words are the same.
  const unbrokenSince = lastAt - count * periodSeconds * 1000;
  const isApart = unbrokenSince > firstProbeBy && lastAt - firstAt > count * periodSeconds * 2000;
  if (isApart) return unbrokenSince;
  return lastAt - firstAt > SLOW_START_MS ? firstAt : undefined;
}

/** Nothing shows whether a pod that is gone had been ready, so it must have failed for long, and to its end. */
function neverGotReady(event: Message, stoppedAt: number | undefined, periodSeconds: number): boolean {
  const { text, count = 1, lastAt = 0, firstAt = lastAt } = event;
  const spanMs = lastAt - firstAt;
  const quietMs = (stoppedAt ?? lastAt) - lastAt;
  // One event may count the failures of its start and of its shutdown.
  if (quietMs < 0 && count * periodSeconds * 2000 < spanMs) return false;
  const isLong = spanMs > USUAL_START_MS || (WRONG_ANSWER.test(text) && count >= MANY_FAILURES);
  return isLong && quietMs <= (count >= HELD_BACK_COUNT ? Math.min(spanMs, SLOW_START_MS) : periodSeconds * 2000);
}
