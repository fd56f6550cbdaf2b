import type { Finding } from '../model/finding';
import { JOURNAL_MS } from '../model/journal';
import { isCluster, refKey, sameRef, type ObjectRef } from '../model/ref';
import { workloadsBehind } from './behind';
import { dependenciesOf } from './dependencies';
import type { World } from './world';

/** What a diagnosis is about. Empty for the whole cluster. */
export interface Scope {
  namespace?: string;
  target?: ObjectRef;
  /** Faults that ended within this time are reported too. */
  sinceMs?: number;
}

export function scopeOf(target: ObjectRef): Scope {
  if (isCluster(target)) return {};
  return target.kind === 'Namespace' ? { namespace: target.name } : { target };
}

export function pastScopeOf(target: ObjectRef): Scope {
  return { ...scopeOf(target), sinceMs: JOURNAL_MS };
}

/** Whether an object is the scope's business. For a pod that means its whole workload. */
export function concerns(world: World, { namespace, target }: Scope, object: ObjectRef): boolean {
  if (!target && (!namespace || object.namespace)) return !namespace || object.namespace === namespace;
  // A node or an APIService that is down is no fault of a namespace that does not use it.
  if (!target)
    return object.kind === 'Node'
      ? world.seenPodsOn(object.name).some(({ ref }) => ref.namespace === namespace)
      : sameRef(object, { kind: 'Namespace', name: namespace ?? '' });
  const rollout = world.rolloutOf(object);
  if (sameRef(object, target)) return true;
  if (target.kind === 'Node') {
    const pod = world.pod(object);
    return (pod ? [pod] : world.podsOf(rollout)).some(({ node }) => node === target.name);
  }
  const leadsTo = (from: ObjectRef, to: ObjectRef): boolean =>
    dependenciesOf(world, from).some((each) => sameRef(each, to));
  if (world.object(target)?.type === 'other') return sameRef(rollout, target) || leadsTo(target, rollout);
  // A route, an autoscaler or a budget that points at the target.
  if (world.object(object)?.type === 'other' && leadsTo(object, world.rolloutOf(target))) return true;
  if (target.kind === 'Service') return workloadsBehind(world, target).has(refKey(rollout));
  if (object.kind === 'Service')
    return object.namespace === target.namespace && workloadsBehind(world, object).has(refKey(world.rolloutOf(target)));
  return sameRef(rollout, world.rolloutOf(target)) || sameRef(world.workload(rollout)?.owner, target);
}

/** The findings about the scope, and all that caused them, in their order. */
export function findingsInScope(world: World, findings: readonly Finding[], scope: Scope): Finding[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const kept = new Set<Finding>();
  const stemsFromNode = ({ causedBy }: Finding): boolean => {
    const cause = scope.target?.kind === 'Node' ? byId.get(causedBy ?? '') : undefined;
    return !!cause && (sameRef(cause.subject, scope.target) || stemsFromNode(cause));
  };
  for (const finding of findings.filter((each) => isInScope(world, each, scope) || stemsFromNode(each))) {
    for (let link: Finding | undefined = finding; link; link = byId.get(link.causedBy ?? '')) kept.add(link);
  }
  return findings.filter((finding) => kept.has(finding));
}

function isInScope(world: World, { subject, pods, route, evidence, alsoAbout }: Finding, scope: Scope): boolean {
  const { target } = scope;
  if (!subject) return !target || route === undefined || route === world.observations.context;
  if (target && alsoAbout?.some((ref) => sameRef(ref, world.rolloutOf(target)))) return true;
  if (target?.kind === 'Node' && pods.length > 0 && subject.kind !== 'Node')
    return pods.some((pod) => concerns(world, scope, pod));
  // A budget that blocks a drain cites the node.
  const citesTarget = evidence.some(({ origin }) => origin?.type === 'field' && sameRef(origin.object, target));
  if (target?.kind === 'Node')
    return sameRef(subject, target) || (citesTarget && subject.kind === 'PodDisruptionBudget');
  // A selector that misses leaves nothing but the evidence to join a Service to its workload.
  const cites = (ref: ObjectRef): boolean =>
    evidence.some(({ origin }) => origin?.type === 'field' && sameRef(world.rolloutOf(origin.object), ref));
  if (target && (subject.kind === 'Service' || target.kind === 'Service') && cites(world.rolloutOf(target)))
    return true;
  // Nor has a route more to join it to the Service that it nearly names.
  const citesService = evidence.some(
    ({ origin }) =>
      origin?.type === 'field' && origin.object.kind === 'Service' && concerns(world, scope, origin.object),
  );
  if (citesService && world.object(subject)?.type === 'other') return true;
  if (target?.kind === 'Pod' && subject.kind !== 'Service')
    return sameRef(subject, target) || pods.some((pod) => sameRef(pod, target));
  return concerns(world, scope, subject);
}
