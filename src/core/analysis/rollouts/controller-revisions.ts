// StatefulSets and DaemonSets keep their history in ControllerRevisions, which hold a template and count no pods.
import { CONTROLLER_REVISIONS } from '../../kinds/controller-revision';
import type { PodFacts, RevisionFacts, WorkloadFacts } from '../../model/facts';
import { sameRef, type ObjectRef } from '../../model/ref';
import { fieldsOf } from '../../model/wire';
import { numberOf } from '../../util/json';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';

const known = onceForEachWorld(() => new Map<WorkloadFacts, RevisionFacts[]>());

export function keepsControllerRevisions({ kind }: WorkloadFacts): boolean {
  return kind === 'StatefulSet' || kind === 'DaemonSet';
}

/** A new template does not reach a broken pod until that is deleted. */
export function waitsOnBrokenPods({ kind, strategy, isParallel }: WorkloadFacts): boolean {
  return strategy === 'OnDelete' || (kind === 'StatefulSet' && !isParallel);
}

/** Newest first. Empty until they have been looked up. */
export function controllerRevisionsOf(world: World, workload: WorkloadFacts): RevisionFacts[] {
  const revisions = known(world).get(workload) ?? readRevisions(world, workload);
  known(world).set(workload, revisions);
  return revisions;
}

/** A StatefulSet labels its pods with the revision's name, and a DaemonSet with that name's end. */
export function isOfRevision({ owner, revisionHash }: PodFacts, revision: ObjectRef): boolean {
  if (revision.kind !== 'ControllerRevision') return sameRef(owner, revision);
  return revision.name === revisionHash || revision.name.endsWith(`-${revisionHash}`);
}

function readRevisions(world: World, workload: WorkloadFacts): RevisionFacts[] {
  return world
    .summaries(CONTROLLER_REVISIONS, workload.ref.namespace)
    .filter(({ owner }) => sameRef(owner, workload.ref))
    .map(({ fields, ...identity }): RevisionFacts => {
      const pods = world.podsOf(workload.ref).filter((pod) => isOfRevision(pod, identity.ref));
      const { $patch: _patch, ...template } = fieldsOf(
        fieldsOf(fieldsOf(fields.data as { spec?: { template?: { $patch?: string } } }).spec).template,
      );
      return {
        ...identity,
        type: 'revision',
        number: numberOf(fields.revision),
        desired: pods.length,
        existing: pods.length,
        ready: pods.filter(({ ready }) => ready).length,
        template: JSON.stringify(template),
      };
    })
    .sort((a, b) => (b.number ?? 0) - (a.number ?? 0));
}
