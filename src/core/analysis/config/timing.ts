// Whether an edit lies between a workload's last good start and its first failure.
import type { Message, PodFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { append } from '../../util/collections';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { podsOfUser, type ConfigEdit } from '../config-edits';
import { isCurrentPod } from '../current';
import { failedRunOf } from '../failed-runs';
import { failingSinceAtMost, hasRunWell } from '../rollouts/track-record';
import { startedAt, usesOf } from './uses';

/** A workload and its config are often applied together, in any order. */
const APPLY_MS = 10_000;
/** A pod that has been ready for this long has started well. */
const SERVED_MS = 30_000;
/** Trouble that begins this long after a start is not that start's. */
const LATER_MS = 180_000;
const RECENT_MS = 3_600_000;
/** A failure that goes on is reported again within these times. */
const REPEAT_MS = { least: 60_000, most: 330_000 };
const FAILED_START =
  /^Back-off restarting|(?:secret|configmap) \\?".* not found|couldn't find key|non-existent \w+ key/i;

export interface Timing {
  /** Pods that started before the edit, and still serve. */
  serving: readonly PodFacts[];
  /** The failure began within an hour of it. */
  isRecent: boolean;
}

/** Undefined if the failure is older than the edit, or the workload never ran before it, or has started well since. */
export function timingOf(
  world: World,
  user: ObjectRef,
  failing: readonly PodFacts[],
  edit: ConfigEdit,
  since: number | undefined,
): Timing | undefined {
  const { at } = edit;
  const others = podsOfUser(world, user).filter((pod) => !failing.includes(pod));
  const serving = others.filter((pod) => isServing(world, pod) && lastStart(pod) <= at);
  // Of pods that fail while Ready, only a few are sampled, and only their logs tell when it began.
  if (failing.every((pod) => isServing(world, pod))) {
    const isOlder = (since ?? at) < at || (serving.length === 0 && !ranBefore(world, user, at));
    const cameLater = failing.some((pod) => lastStart(pod) > at && (since ?? 0) - lastStart(pod) > LATER_MS);
    return isOlder || cameLater ? undefined : { serving, isRecent: (since ?? world.now ?? at) - at < RECENT_MS };
  }
  const hasStartedWell = (pod: PodFacts): boolean =>
    isServing(world, pod) &&
    (world.now ?? 0) - Math.max(lastStart(pod), pod.readyChangedAt ?? 0) > SERVED_MS &&
    pod.containers.some((each) => (startedAt(each) ?? 0) > at && usesOf(pod, each, edit).length > 0);
  if (others.some(hasStartedWell) || failing.some((pod) => failedBefore(world, pod, at))) return undefined;
  if (serving.length === 0 && (!ranBefore(world, user, at) || lostPodsFailedAt(world, user, at))) return undefined;
  const onsets = failing.map((pod) => Math.max(pod.createdAt ?? 0, failingSinceAtMost(world, pod) ?? 0));
  const servedFirst = failing.some((pod, index) => {
    const start = pod.containers.some(({ restarts }) => restarts > 0) ? (pod.createdAt ?? 0) : lastStart(pod);
    return start > at && (onsets[index] ?? 0) - start > LATER_MS;
  });
  if (servedFirst || ranWellSince(world, user, at)) return undefined;
  return { serving, isRecent: Math.min(...onsets) - at < RECENT_MS };
}

export function isServing(world: World, pod: PodFacts): boolean {
  return !!pod.ready && isCurrentPod(world, pod) && !pod.containers.some((each) => failedRunOf(world, pod, each));
}

function lastStart({ containers, createdAt = 0 }: PodFacts): number {
  return Math.max(createdAt, ...containers.map((each) => startedAt(each) ?? 0));
}

function failedBefore(world: World, pod: PodFacts, at: number): boolean {
  if ((pod.createdAt ?? 0) >= at) return false;
  if (!pod.ready && (pod.readyChangedAt ?? at) < at) return true;
  const runs = pod.containers.flatMap((each) => failedRunOf(world, pod, each) ?? []);
  if (runs.some(({ finishedAt = at }) => finishedAt < at)) return true;
  // Without events, only the count of restarts tells.
  if (!world.covers('Event', pod.ref.namespace)) return (failingSinceAtMost(world, pod) ?? at) < at;
  return world.messagesAbout(pod).some((message) => FAILED_START.test(message.text) && wasGoingOn(message, at));
}

function wasGoingOn({ firstAt = Infinity, lastAt = firstAt }: Message, at: number): boolean {
  return firstAt < at && at - lastAt < Math.min(REPEAT_MS.most, Math.max(REPEAT_MS.least, lastAt - firstAt));
}

/** By the name that their pod's is made from. */
const failuresOfLostPods = onceForEachWorld((world) => {
  const failures = new Map<string, Message[]>();
  for (const message of world.messages) {
    const { subject, source, text } = message;
    if (source !== 'event' || subject?.kind !== 'Pod' || !FAILED_START.test(text)) continue;
    append(failures, `${subject.namespace}/${subject.name.replace(/-[^-]*$/, '')}`, message);
  }
  return failures;
});

function lostPodsFailedAt(world: World, user: ObjectRef, at: number): boolean {
  return [user, ...world.ownedBy(user).map(({ ref }) => ref)].some(({ namespace, name }) =>
    failuresOfLostPods(world)
      .get(`${namespace}/${name}`)
      ?.some((message) => wasGoingOn(message, at)),
  );
}

function ranBefore(world: World, user: ObjectRef, at: number): boolean {
  const workload = world.workload(user);
  if (workload?.kind === 'CronJob') {
    const { lastSuccessAt } = workload;
    const failedFirst = world
      .jobsOf(user)
      .some(
        ({ createdAt = 0, conditions }) =>
          conditions.Failed?.holds && createdAt > (lastSuccessAt ?? 0) && createdAt < at,
      );
    return lastSuccessAt !== undefined && !failedFirst;
  }
  const createdAt = world.object(user)?.createdAt ?? Math.min(...world.podsOf(user).map((pod) => pod.createdAt ?? at));
  return workload?.kind !== 'Job' && createdAt < at - APPLY_MS;
}

function ranWellSince(world: World, user: ObjectRef, at: number): boolean {
  const workload = world.workload(user);
  if (workload?.kind === 'CronJob')
    return world.jobsOf(user).some(({ createdAt = 0, conditions }) => conditions.Complete?.holds && createdAt > at);
  const [newest, ...earlier] = world.revisionsOf(user);
  if (!workload || !newest) return false;
  // A revision that came after the edit, and was not soon replaced.
  const hasLasted = earlier.some(
    ({ createdAt = 0 }, index) =>
      createdAt > at && ((earlier[index - 1] ?? newest).createdAt ?? 0) - createdAt > RECENT_MS,
  );
  return hasLasted || ((newest.createdAt ?? 0) > at && hasRunWell(world, workload, newest));
}
