import type { Message, PodFacts, WorkloadFacts } from '../../model/facts';
import type { World } from '../../world/world';
import { isMakingRoom, stillCannotCreate } from '../current';
import { isSettingUp, scaleUpFor } from '../new-nodes';

/** Long enough for a volume to be provisioned or a hiccup to pass. */
const PATIENCE_SECONDS = 30;
/** A Deployment's default deadline, for the kinds that have none. */
const DEFAULT_DEADLINE_SECONDS = 600;
export const HARD_WAIT = /Err|BackOff|Invalid/;
const SET_UP_FAILURE = /^Failed(?:Mount|AttachVolume|CreatePodSandBox)$/;

/** What Kubernetes itself says is keeping a pod from starting, whether or not a rule knows the cause. */
export function podBlocker(world: World, pod: PodFacts): Message | undefined {
  if (pod.phase === 'Failed')
    return pod.owner ? undefined : pod.statusMessages.find(({ reason }) => reason === pod.reason);
  const waiting =
    pod.statusMessages.find(({ container, reason }) => container !== undefined && isHardWait(reason)) ?? bareWait(pod);
  if (waiting) {
    const pullError = newest(world.messagesAbout(pod).filter(({ text }) => text.startsWith('Failed to pull')));
    return (waiting.reason === 'ImagePullBackOff' && pullError) || waiting;
  }
  if (pod.phase !== 'Pending') return undefined;
  if ((world.secondsSince(pod.createdAt) ?? Infinity) < PATIENCE_SECONDS) return undefined;
  if (pod.node) {
    const failures = world.messagesAbout(pod).filter(({ reason = '' }) => SET_UP_FAILURE.test(reason));
    return pod.ips.length === 0 && !isSettingUp(world, pod) ? newest(failures) : undefined;
  }
  const isAwaitingRoom = !!pod.nominatedNode || isMakingRoom(world, pod.ref) || scaleUpFor(world, pod.ref)?.isAnnounced;
  return isAwaitingRoom
    ? undefined
    : (pod.statusMessages.find(({ reason }) => reason === 'Unschedulable') ??
        newest(world.messagesAbout(pod).filter(({ reason }) => reason === 'FailedScheduling')));
}

function isHardWait(reason = ''): boolean {
  return reason !== 'CrashLoopBackOff' && HARD_WAIT.test(reason);
}

/** A description gives a waiting container's reason without the message. */
function bareWait({ ref, containers }: PodFacts): Message | undefined {
  for (const { name, state, statusPath } of containers) {
    const reason = state?.type === 'waiting' ? (state.reason ?? '') : '';
    if (!isHardWait(reason)) continue;
    const origin = { type: 'field', object: ref, path: [...statusPath, 'state', 'waiting'] } as const;
    return { source: 'status', subject: ref, container: name, reason, text: reason, origin };
  }
  return undefined;
}

/** Why the controller cannot create a pod. Quotas are left to their rule, which knows when one has room again. */
export function creationBlocker(world: World, workload: WorkloadFacts): Message | undefined {
  const creator = world.revisionsOf(workload.ref)[0] ?? workload;
  const refusal = newest(world.messagesAbout(creator).filter(({ reason }) => reason === 'FailedCreate'));
  return refusal && !/exceeded quota/.test(refusal.text) && stillCannotCreate(world, refusal) ? refusal : undefined;
}

/** Terminating pods that must be gone before the controller makes their successors. */
export function awaitedDepartures(world: World, workload: WorkloadFacts): PodFacts[] {
  const waits = workload.kind === 'StatefulSet' || workload.kind === 'DaemonSet' || workload.strategy === 'Recreate';
  return waits ? world.podsOf(workload.ref).filter(({ deletedAt }) => deletedAt !== undefined) : [];
}

function newest(messages: Message[]): Message | undefined {
  return messages.sort((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0))[0];
}

export function deadlineOf(workload: WorkloadFacts | undefined): number {
  return workload?.progressDeadlineSeconds ?? DEFAULT_DEADLINE_SECONDS;
}

/** How long its probes say that a start may take. */
export function startUpAllowance({ containers }: PodFacts): number {
  const allowances = containers.flatMap(({ probes: { startup, readiness, liveness } }) => [
    startup ? startup.initialDelaySeconds + startup.periodSeconds * startup.failureThreshold : 0,
    readiness?.initialDelaySeconds ?? 0,
    liveness?.initialDelaySeconds ?? 0,
  ]);
  return Math.max(0, ...allowances);
}
