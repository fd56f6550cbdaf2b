// Whose logs are sampled. Only a diagnosis asks, so that a healthy cluster costs nothing to watch.
import type { PodFacts } from '../model/facts';
import type { EvidenceRequest } from '../model/observations';
import { sameRef, type ObjectRef } from '../model/ref';
import { compareText } from '../util/collections';
import { concerns, type Scope } from '../world/scope';
import type { World } from '../world/world';
import { failedRunOf } from './failed-runs';

/** A namespace or a Service with more is not sampled. */
export const MAX_SAMPLED_WORKLOADS = 10;
/** Of the newest revision. */
const PODS = { ofOnlyWorkload: 3, ofSeveral: 1 };
const MAX_CONTAINERS = 3;

export function samplesFor(world: World, scope: Scope): EvidenceRequest[] {
  const owners = sampledOwners(world, scope);
  if (!world.canFetch || owners.length > MAX_SAMPLED_WORKLOADS) return [];
  const count = owners.length === 1 ? PODS.ofOnlyWorkload : PODS.ofSeveral;
  return owners
    .flatMap((owner) => podsToSample(world.podsOf(owner), count, scope.target))
    .flatMap((pod) =>
      pod.containers
        .filter((each) => each.state?.type === 'running' && !failedRunOf(world, pod, each))
        .sort((a, b) => Number(b.role === 'app') - Number(a.role === 'app'))
        .slice(0, MAX_CONTAINERS)
        .map(({ name }) => ({ type: 'log', pod: pod.ref, container: name, sampledAt: world.now ?? 0 }) as const),
    );
}

/** The scope's workloads that have Ready pods. None for the cluster or a node. */
export function sampledOwners(world: World, scope: Scope): ObjectRef[] {
  const namespace = scope.target ? scope.target.namespace : scope.namespace;
  if (!namespace) return [];
  return world.podOwners.filter(
    (owner) => owner.namespace === namespace && concerns(world, scope, owner) && world.podsOf(owner).some(isServing),
  );
}

export function isServing({ ready, deletedAt }: PodFacts): boolean {
  return !!ready && deletedAt === undefined;
}

/** The oldest of the newest revision, which have logged most, and one of an older revision to compare them with. */
function podsToSample(all: readonly PodFacts[], count: number, target: ObjectRef | undefined): PodFacts[] {
  const pods = all
    .filter(isServing)
    .sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0) || compareText(a.ref.name, b.ref.name));
  const isNewest = ({ revisionHash }: PodFacts): boolean => revisionHash === pods.at(-1)?.revisionHash;
  const chosen = [
    ...pods.filter(({ ref }) => sameRef(ref, target)),
    ...pods.filter(isNewest).slice(0, target?.kind === 'Pod' ? 0 : count),
    ...pods.filter((pod) => !isNewest(pod)).slice(-1),
  ];
  return [...new Set(chosen)];
}
