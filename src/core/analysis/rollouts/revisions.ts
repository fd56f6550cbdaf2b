import { summarizePod } from '../../kinds/pod';
import { templateOf } from '../../kinds/shared/template';
import type { PodFacts, RevisionFacts, WorkloadFacts } from '../../model/facts';
import type { Change } from '../../model/finding';
import { refKey, sameRef } from '../../model/ref';
import type { World } from '../../world/world';
import { isRelaxation, templateChanges } from './changes';
import { controllerRevisionsOf, isOfRevision, keepsControllerRevisions } from './controller-revisions';
import { failedToTheEnd, hasRunWell } from './track-record';

/** After this long, a finished rollout no longer counts as what changed. */
const RECENT_ROLLOUT_SECONDS = 3600;

export interface RevisionStep {
  from: RevisionFacts;
  to: RevisionFacts;
  changes: Change[];
}

/** The pods that the rollout is waiting for. */
export function currentPods(world: World, workload: WorkloadFacts): readonly PodFacts[] {
  const pods = world.podsOf(workload.ref);
  const newest = world.revisionsOf(workload.ref)[0];
  return newest ? pods.filter(({ owner }) => sameRef(owner, newest.ref)) : pods;
}

/** A pod of the newest revision, or what one would be. */
export function typicalPod(world: World, workload: WorkloadFacts): PodFacts | undefined {
  const [newest] = world.revisionsOf(workload.ref);
  return currentPods(world, workload)[0] ?? (newest && summarizePod(templateOf(newest), { ref: newest.ref }));
}

/** An earlier revision that still has ready pods. */
export function servingRevision(world: World, workload: WorkloadFacts): RevisionFacts | undefined {
  return mostReady(world.revisionsOf(workload.ref).slice(1));
}

function mostReady(revisions: readonly RevisionFacts[]): RevisionFacts | undefined {
  return revisions.toSorted((a, b) => b.ready - a.ready).find(({ ready }) => ready > 0);
}

/** The step from the last good revision to the newest, if it is under way or recent. */
export function latestStep(world: World, workload: WorkloadFacts | undefined): RevisionStep | undefined {
  if (!workload) return undefined;
  const isKept = keepsControllerRevisions(workload);
  const [to, ...earlier] = isKept ? controllerRevisionsOf(world, workload) : world.revisionsOf(workload.ref);
  const changedAt = isKept ? to?.createdAt : workload.conditions.Progressing?.updatedAt;
  // Without a readiness probe a crashing pod counts as available for a moment, and the old revision is gone.
  const isRecent = (world.secondsSince(changedAt) ?? 0) < RECENT_ROLLOUT_SECONDS;
  const wasGood = (revision: RevisionFacts, index: number): boolean =>
    !failedToTheEnd(world, revision, (earlier[index - 1] ?? to)?.createdAt);
  const from = mostReady(earlier) ?? (isRecent ? earlier.find(wasGood) : undefined);
  return from && to && { from, to, changes: changesBetween(from, to) };
}

/**
 * The latest step, if the workload's trouble began with it. Once its revision has run well, only evidence that `ties`
 * a change to the fault makes it a suspect.
 */
export function suspectStep(
  world: World,
  workload: WorkloadFacts | undefined,
  ties?: (change: Change) => boolean,
): RevisionStep | undefined {
  const step = latestStep(world, workload);
  if (!workload || !step) return undefined;
  if (ties && step.changes.some(ties)) return step;
  const changes = step.changes.filter(({ area }) => area !== 'metadata');
  const isHarmless = changes.length > 0 && changes.every(isRelaxation);
  return isHarmless || hasRunWell(world, workload, step.to) ? undefined : step;
}

/** The suspect step, if it brought this pod. */
export function stepThatBrought(
  world: World,
  pod: PodFacts | undefined,
  ties?: (change: Change) => boolean,
): RevisionStep | undefined {
  const step = pod && suspectStep(world, world.workload(world.rolloutOf(pod.ref)), ties);
  return step && isOfRevision(pod, step.to.ref) ? step : undefined;
}

// Every failing pod of a revision asks, on every run of the rules.
const knownChanges = new WeakMap<RevisionFacts, { from: RevisionFacts; changes: Change[] }>();

function changesBetween(from: RevisionFacts, to: RevisionFacts): Change[] {
  const known = knownChanges.get(to);
  if (known?.from === from) return known.changes;
  const changes = templateChanges(from.template, to.template);
  knownChanges.set(to, { from, changes });
  return changes;
}

/** The last of the pods that have one owner and one template. */
export function oneOfEachRevision(pods: readonly PodFacts[]): PodFacts[] {
  const typical = new Map<string, PodFacts>();
  pods.forEach((pod, index) => {
    // Siblings mostly come in a row, and a key is slow to make.
    const next = pods[index + 1];
    if (sameRef(next?.owner, pod.owner) && next?.revisionHash === pod.revisionHash) return;
    typical.set(`${refKey(pod.owner ?? pod.ref)}/${pod.revisionHash}`, pod);
  });
  return [...typical.values()];
}
