// When each of a workload's revisions was rolled out. A rollback uses an old one again, and no field says when.
import type { RevisionFacts, WorkloadFacts } from '../../model/facts';
import { sameRef, type ObjectRef } from '../../model/ref';
import { appendAt, RefMap } from '../../model/ref-map';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { controllerRevisionsOf, isOfRevision, keepsControllerRevisions } from '../rollouts/controller-revisions';

export interface RevisionUse {
  revision: RevisionFacts;
  at: number;
  /** The one that it had then. */
  number?: number;
  isRollback: boolean;
}

interface Scaling {
  at: number;
  isUp: boolean;
  /** Up from no pods, or down to none. */
  isWhole: boolean;
}

const scalings = onceForEachWorld((world) => {
  const found = new RefMap<Scaling[]>();
  for (const { text, subject, firstAt, lastAt } of world.routineEvents) {
    // The counts come in either order, and before 1.25 without the old one.
    const [, direction, name, counts = ''] = /Scaled (up|down) replica ?set (\S+)( .*)/i.exec(text) ?? [];
    if (!name) continue;
    const isUp = direction === 'up';
    const isWhole = isUp ? !/from [1-9]/.test(counts) : /to 0/.test(counts);
    for (const at of new Set([firstAt, lastAt]))
      if (at) appendAt(found, { kind: 'ReplicaSet', namespace: subject?.namespace, name }, { at, isUp, isWhole });
  }
  return found;
});

export function scalingsOf(world: World, replicaSet: ObjectRef | undefined): readonly Scaling[] {
  return (replicaSet && scalings(world).get(replicaSet)) ?? [];
}

/** The oldest first. A rollback whose time nothing tells is left out. */
export function revisionUses(world: World, workload: WorkloadFacts): RevisionUse[] {
  const isKept = keepsControllerRevisions(workload);
  const revisions = (isKept ? controllerRevisionsOf(world, workload) : world.revisionsOf(workload.ref)).toReversed();
  const uses: RevisionUse[] = [];
  let latest = 0;
  revisions.forEach((revision, index) => {
    const { createdAt = 0, number, firstNumber } = revision;
    const isReused = firstNumber !== undefined || createdAt < latest;
    uses.push({ revision, at: createdAt, number: isReused ? firstNumber : number, isRollback: false });
    latest = Math.max(latest, createdAt);
    const at = isReused && rollbackTime(world, workload, revision, revisions[index - 1], latest);
    if (at) uses.push({ revision, at: (latest = at), number, isRollback: true });
  });
  return uses.sort((a, b) => a.at - b.at || (a.number ?? 0) - (b.number ?? 0));
}

function rollbackTime(
  world: World,
  workload: WorkloadFacts,
  { ref, number }: RevisionFacts,
  replaced: RevisionFacts | undefined,
  notBefore: number,
): number | undefined {
  const later = (times: readonly (number | undefined)[]): number[] =>
    times.flatMap((at = 0) => (at > notBefore ? at : [])).sort((a, b) => a - b);
  const entries = world.observations.journal?.entries ?? [];
  const seen = entries.flatMap(({ type, subject, at }) => (type === 'revision' && sameRef(subject, ref) ? at : []));
  const scaled = [
    ...scalingsOf(world, ref).filter(({ isUp, isWhole }) => isUp && isWhole),
    ...scalingsOf(world, replaced?.ref).filter(({ isUp, isWhole }) => !isUp && isWhole),
  ];
  const pods = world.podsOf(workload.ref).filter((pod) => isOfRevision(pod, ref));
  const finishedAt = workload.revision === `${number}` ? workload.conditions.Progressing?.updatedAt : undefined;
  return (
    later(seen).at(-1) ??
    later(scaled.map(({ at }) => at))[0] ??
    later([finishedAt, ...pods.map(({ createdAt }) => createdAt)])[0]
  );
}
