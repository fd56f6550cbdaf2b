// The past that an object's status holds: one exit of each container, and one change of each condition.
import type { ContainerFacts, Facts, NodeFacts, PodFacts, Termination } from '../../model/facts';
import type { TimelineEntry } from '../../model/timeline';
import { containerWords } from '../container-words';
import { isFailure } from '../failed-runs';

export const BECAME_READY = 'Became Ready';
export const LOST_READINESS = 'Stopped being Ready';
const PRESSURES = ['DiskPressure', 'MemoryPressure', 'PIDPressure'];
/** A node that joins or comes back sets all its conditions within this time. */
const TOGETHER_MS = 60_000;

type Part = Omit<TimelineEntry, 'subject' | 'owner'>;

/** They quote no message, so they hold no secret. */
export function statusEntries(facts: Facts): TimelineEntry[] {
  const parts = facts.type === 'pod' ? ofPod(facts) : facts.type === 'node' ? ofNode(facts) : [];
  return parts.map((part) => ({ ...part, subject: facts.ref, owner: facts.owner }));
}

/** Most of a large cluster's pods, which are then not worth a closer look. */
export function hasNeverFailed({ ready, containers, conditions }: PodFacts): boolean {
  return !!ready && !conditions.DisruptionTarget && containers.every(({ lastTermination }) => !lastTermination);
}

/** The latest run that failed. A pod's shutdown ends its containers with any code. */
export function lastFailedExit(pod: PodFacts, container: ContainerFacts): Termination | undefined {
  const { state, lastTermination } = container;
  const isShutDown = pod.deletedAt !== undefined || pod.conditions.DisruptionTarget?.holds;
  const runs = [state?.type === 'terminated' && !isShutDown ? state : undefined, lastTermination];
  const known = runs.find((run) => run?.finishedAt && isFailure(pod, container, run));
  // Once a Job's container has succeeded, the kubelet keeps only the count of its failed runs.
  const wasRetried = pod.restartPolicy === 'OnFailure' && container.role === 'app' && container.restarts > 0;
  return (
    known ??
    (wasRetried && !lastTermination && state?.type === 'terminated' ? { finishedAt: state.startedAt } : undefined)
  );
}

function ofPod(pod: PodFacts): Part[] {
  return [...pod.containers.flatMap((container) => exitOf(pod, container)), ...readinessOf(pod), ...disruptionOf(pod)];
}

function exitOf(pod: PodFacts, container: ContainerFacts): Part[] {
  const { finishedAt: at, exitCode, reason } = lastFailedExit(pod, container) ?? {};
  if (!at) return [];
  const why = reason && reason !== 'Error' ? ` (${reason})` : '';
  const text = `${containerWords(container.name)} ${exitCode === undefined ? 'failed, and was restarted' : `exited with code ${exitCode}${why}`}`;
  return [{ at, type: 'exit', text, isFailure: true }];
}

function readinessOf({ ready, readyChangedAt: at, deletedAt, phase, containers }: PodFacts): Part[] {
  if (!at) return [];
  if (ready) return [{ at, type: 'readiness', text: BECAME_READY }];
  // Every pod is unready before its containers start, and while it shuts down.
  const hadStarted = containers.some(({ state, lastTermination }) => {
    const run = lastTermination ?? (state?.type === 'waiting' ? undefined : state);
    return (run?.startedAt ?? Infinity) < at;
  });
  const isLoss = hadStarted && deletedAt === undefined && phase === 'Running';
  return isLoss ? [{ at, type: 'readiness', text: LOST_READINESS, isFailure: true }] : [];
}

function disruptionOf({ conditions: { DisruptionTarget: target }, reason, readyChangedAt }: PodFacts): Part[] {
  const at = target?.holds ? target.updatedAt : reason === 'Evicted' ? readyChangedAt : undefined;
  if (!at) return [];
  const why = target?.reason;
  if (why?.startsWith('Preemption') || reason === 'Preempting')
    return [{ at, type: 'preemption', text: 'Preempted', isFailure: true }];
  // A drain asks for it, and keeps to the budget.
  if (why === 'EvictionByEvictionAPI') return [{ at, type: 'eviction', text: 'Evicted on request, as by a drain' }];
  const text = reason === 'Evicted' ? 'Evicted by the kubelet' : `Evicted${why ? ` (${why})` : ''}`;
  return [{ at, type: 'eviction', text, isFailure: true }];
}

function ofNode({ conditions, createdAt = 0 }: NodeFacts): Part[] {
  const { holds: isReady, updatedAt: readyAt = 0 } = conditions.Ready ?? {};
  const pressures = PRESSURES.flatMap((type): Part[] => {
    const { holds, isUnknown, updatedAt: at } = conditions[type] ?? {};
    if (!at || isUnknown) return [];
    if (holds) return [{ at, type: 'node', text: `${type} began`, isFailure: true }];
    const isAlone = at - createdAt > TOGETHER_MS && Math.abs(at - readyAt) > TOGETHER_MS;
    return isAlone ? [{ at, type: 'node', text: `${type} ended` }] : [];
  });
  if (readyAt - createdAt < TOGETHER_MS) return pressures;
  return [
    { at: readyAt, type: 'node', text: isReady ? BECAME_READY : LOST_READINESS, isFailure: !isReady },
    ...pressures,
  ];
}
