// Traces of failure, gathered into stretches of time that have a start and perhaps an end.
import type { PodFacts } from '../../model/facts';
import { refKey, type ObjectRef } from '../../model/ref';
import { append } from '../../util/collections';
import type { World } from '../../world/world';
import { containerOf, isCurrentPod, stillCannotCreate } from '../current';
import { failedRunOf } from '../failed-runs';
import { workloadOf, type Members } from './members';
import { scalingsOf } from './revision-uses';
import { tracesOf, type Stage, type Trace } from './traces';

/** A failure that goes on leaves a trace at least this often: back-offs and held-back events both take 5 min. */
export const QUIET_MS = 360_000;
/** Many a sound pod waits this long for its node or its volumes. */
const BRIEF_MS = 15_000;
/** A controller makes a replacement within this time of a pod's end. */
const REPLACED_MS = 120_000;
/** Times are whole seconds, from several clocks. */
const SLACK_MS = 2000;

export interface Episode {
  stage: Stage;
  /** The workload, or the node. */
  subject: ObjectRef;
  /** In order. They are of one revision's pods, or of one node. */
  traces: readonly Trace[];
  start: number;
  /** The time of the last trace. */
  last: number;
  /** Absent while it goes on. */
  end?: number;
}

/** The oldest first. */
export function episodesOf(world: World, members: Members): Episode[] {
  const stories = new Map<string, Trace[]>();
  for (const trace of tracesOf(world, members).sort((a, b) => a.at - b.at))
    append(stories, `${trace.stage}/${refKey(nodeOf(trace) ?? trace.owner ?? trace.subject)}`, trace);
  const episodes = [...stories.values()].flatMap((traces) => split(world, traces));
  const crashes = new Map<string, Episode[]>();
  for (const each of episodes) if (each.stage === 'run') append(crashes, refKey(each.subject), each);
  // A container that dies fails its readiness probe too.
  const isOfCrash = ({ stage, subject, start, last }: Episode): boolean =>
    stage === 'readiness' &&
    !!crashes.get(refKey(subject))?.some((run) => start <= (run.end ?? Infinity) && run.start <= last + REPLACED_MS);
  const isBrief = ({ stage, start, end = Infinity, traces }: Episode): boolean =>
    ['create', 'schedule', 'start'].includes(stage) &&
    end - start < BRIEF_MS &&
    !traces.some(({ event, pod }) => !pod && event?.reason === 'Failed');
  return episodes.filter((each) => !isOfCrash(each) && !isBrief(each)).sort((a, b) => a.start - b.start);
}

function nodeOf({ stage, subject, pod }: Trace): ObjectRef | undefined {
  if (subject.kind === 'Node') return { kind: 'Node', name: subject.name };
  return stage === 'node-down' && pod?.node ? { kind: 'Node', name: pod.node } : undefined;
}

function split(world: World, traces: readonly Trace[]): Episode[] {
  const episodes: (Episode & { traces: Trace[] })[] = [];
  for (const trace of traces) {
    const { stage, at, until } = trace;
    const end = endOf(world, trace);
    const open = episodes.at(-1);
    if (open && at <= (open.end ?? open.last) + QUIET_MS) {
      open.traces.push(trace);
      open.last = Math.max(open.last, until);
      open.end = end === undefined || open.end === undefined ? undefined : Math.max(open.end, end);
    } else {
      const subject = nodeOf(trace) ?? workloadOf(world, trace.owner ?? trace.subject);
      episodes.push({ stage, subject, traces: [trace], start: at, last: until, end });
    }
  }
  return episodes;
}

/** When its subject got past the failure, or else the last time that it showed. Undefined if it is not past it. */
function endOf(world: World, trace: Trace): number | undefined {
  const { stage, subject, pod, event, until } = trace;
  const node = world.node(nodeOf(trace)?.name);
  if (node) {
    const conditions = Object.entries(node.conditions).filter(
      ([type]) => (type === 'Ready') === (stage === 'node-down'),
    );
    if (conditions.some(([type, each]) => each?.holds !== (type === 'Ready') && /^Ready$|Pressure$/.test(type)))
      return undefined;
    return firstAfter(
      until,
      Infinity,
      conditions.map(([, each]) => each?.updatedAt),
    );
  }
  if (stage === 'create' && event) {
    if (stillCannotCreate(world, event)) return undefined;
    const created = world.podsOf(workloadOf(world, subject)).map(({ createdAt }) => createdAt);
    return firstAfter(until, QUIET_MS, [...created, ...scaleDowns(world, subject)]);
  }
  if (pod && isCurrentPod(world, pod)) return recoveryOf(world, trace, pod);
  return pod || world.covers(subject.kind, subject.namespace) ? replacementOf(world, trace) : undefined;
}

function recoveryOf(world: World, { stage, event, until }: Trace, pod: PodFacts): number | undefined {
  const { PodScheduled: scheduled } = pod.conditions;
  if (stage === 'schedule') return pod.node ? firstAfter(until, Infinity, [scheduled?.updatedAt]) : undefined;
  if (stage === 'start') {
    const named = event && containerOf(world, event);
    const starts = (named ? [named] : pod.containers).flatMap(({ state, lastTermination }) =>
      state && state.type !== 'waiting' ? [lastTermination?.startedAt, state.startedAt] : [],
    );
    return starts.length > 0 ? firstAfter(until, QUIET_MS, starts) : undefined;
  }
  const isFailing = !pod.ready || (stage === 'run' && pod.containers.some((each) => failedRunOf(world, pod, each)));
  return isFailing ? undefined : firstAfter(until, stage === 'node-down' ? Infinity : QUIET_MS, [pod.readyChangedAt]);
}

/** The pod is gone or has ended: the failure is over once it was scaled away, and any replacement is ready. */
function replacementOf(world: World, { subject, owner, until }: Trace): number {
  const goneAt = firstAfter(until, QUIET_MS, scaleDowns(world, owner));
  const replacements = world
    .podsOf(workloadOf(world, owner ?? subject))
    .filter(({ ready, createdAt = 0 }) => ready && createdAt >= goneAt - SLACK_MS && createdAt < goneAt + REPLACED_MS);
  return firstAfter(
    goneAt,
    QUIET_MS,
    replacements.map(({ readyChangedAt }) => readyChangedAt),
  );
}

function scaleDowns(world: World, replicaSet: ObjectRef | undefined): number[] {
  return scalingsOf(world, replicaSet).flatMap(({ at, isUp }) => (isUp ? [] : at));
}

/** The first of the times that follows within the span, or else `time` itself. */
function firstAfter(time: number, withinMs: number, times: readonly (number | undefined)[]): number {
  const first = times.reduce<number>(
    (least, each = 0) => (each >= time - SLACK_MS && each - time <= withinMs ? Math.min(least, each) : least),
    Infinity,
  );
  return Number.isFinite(first) ? Math.max(time, first) : time;
}
