// The Argo CD Application or the Flux object that syncs a workload.
import { ARGO_APPLICATIONS } from '../../kinds/argo-application';
import type { RequestEvidence } from '../../model/detection';
import type { OtherFacts, WorkloadFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import type { World } from '../../world/world';
import { lookUp } from '../look-up';
import { otherFacts } from './reports';

/** Where Applications most often are. Their marks on a workload do not say. */
const ARGO_NAMESPACE = 'argocd';

export function syncerOf(world: World, ref: ObjectRef): OtherFacts | undefined {
  if (ref.namespace || ref.kind !== ARGO_APPLICATIONS.kind) return otherFacts(world, ref);
  const named = world.summariesAnywhere(ARGO_APPLICATIONS).filter((each) => each.ref.name === ref.name);
  return named.length === 1 ? named[0] : otherFacts(world, { ...ref, namespace: ARGO_NAMESPACE });
}

export function lookUpSyncer(world: World, request: RequestEvidence, { ref, syncedBy }: WorkloadFacts): void {
  if (!syncedBy?.name) return;
  const { kind, namespace } = syncedBy;
  const isListed = lookUp(world, request, ref, kind, namespace ?? ARGO_NAMESPACE);
  const isElsewhere = isListed && !namespace && !otherFacts(world, { ...syncedBy, namespace: ARGO_NAMESPACE });
  if (isElsewhere) lookUp(world, request, ref, kind);
}
