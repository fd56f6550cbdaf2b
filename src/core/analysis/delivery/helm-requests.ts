import type { WorkloadFacts } from '../../model/facts';
import { isProblem, type Finding } from '../../model/finding';
import type { EvidenceRequest } from '../../model/observations';
import { concerns, type Scope } from '../../world/scope';
import type { World } from '../../world/world';

/** Helm's revisions are read for what is being diagnosed, and in a whole cluster only for what has a problem. */
export function helmRequests(world: World, scope: Scope, findings: readonly Finding[]): EvidenceRequest[] {
  const { target, namespace = target?.namespace } = scope;
  const diagnosed = world.workloads.filter(
    (workload) =>
      homeOf(workload) &&
      // Only its release tells whether a failed hook is history.
      (namespace ? workload.ref.namespace === namespace : workload.helmHooks && workload.conditions.Failed?.holds) &&
      concerns(world, scope, workload.ref),
  );
  const failing = findings.filter(isProblem).flatMap(({ subject }) => world.workload(subject) ?? []);
  const homes = new Set([...diagnosed, ...failing].flatMap((workload) => homeOf(workload) ?? []));
  // A release with no workload has its namespace as the subject.
  for (const { cause, subject } of findings)
    if (subject?.kind === 'Namespace' && cause.startsWith('helm.')) homes.add(subject.name);
  const type = 'helm-revisions';
  return [
    ...[...homes].map((home) => ({ type, namespace: home }) as const),
    // A release may have no workload, or have failed before it made one.
    ...(namespace && !target && !homes.has(namespace) ? [{ type, namespace, isRoutine: true } as const] : []),
  ];
}

/** Where its release is kept. */
function homeOf({ ref, helmRelease, helmHooks, syncedBy }: WorkloadFacts): string | undefined {
  // Argo CD only renders a chart, and keeps no release.
  if (syncedBy?.kind === 'Application') return undefined;
  return helmRelease?.namespace ?? (helmHooks && ref.namespace);
}
