import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence } from '../../analysis/evidence';
import { templateLabelsOf } from '../../kinds/shared/template';
import type { Detection } from '../../model/detection';
import type { ServiceFacts, WorkloadFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { selects } from '../../model/label-selector';
import { refKey } from '../../model/ref';
import { podsBehind } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { neededServices } from './callers';

interface Demand {
  service: ServiceFacts;
  proof: Evidence;
}

export const scaledToZero: Rule = {
  cause: 'rollout.scaled-to-zero',
  about: {
    when: 'A Deployment or StatefulSet wants no pods. It is `info`, unless it leaves a Service empty that a failed call, a route, a webhook or an APIService needs.',
  },
  explains: ['rollout.stalled', 'service.no-endpoints', 'container.dependency-unreachable'],
  *detect(world) {
    const idle = world.workloads.filter(
      ({ kind, desired, deletedAt }) =>
        (kind === 'Deployment' || kind === 'StatefulSet') && desired === 0 && deletedAt === undefined,
    );
    const demands = idle.length > 0 ? unmetDemands(world) : [];
    for (const workload of idle)
      yield describeIdle(
        workload,
        demands.find(({ service }) => fronts(service, workload)),
      );
  },
};

function unmetDemands(world: World): Demand[] {
  const needed = neededServices(world);
  return world.services.flatMap((service) => {
    const proof = needed.get(refKey(service.ref));
    return proof && !podsBehind(world, service.ref).some((pod) => isCurrentPod(world, pod)) ? { service, proof } : [];
  });
}

function fronts({ ref, selector }: ServiceFacts, workload: WorkloadFacts): boolean {
  if (ref.namespace !== workload.ref.namespace) return false;
  const labels = templateLabelsOf(workload);
  // A table shows no labels, and then a shared name is all there is to go by.
  if (!selector || Object.keys(labels).length === 0) return ref.name === workload.ref.name;
  return selects(selector, labels);
}

function describeIdle(workload: WorkloadFacts, demand: Demand | undefined): Detection {
  const { ref } = workload;
  const details = { subject: ref, certainty: 'confirmed', brief: 'scaled to 0' } as const;
  const replicas = fieldEvidence(workload, ['spec', 'replicas'], 'replicas: 0');
  const scaled = `${ref.kind} ${ref.name} is scaled to zero`;
  if (!demand) return { ...details, severity: 'info', summary: `${scaled}.`, evidence: [replicas], fixes: [] };
  return {
    ...details,
    severity: 'error',
    affects: [demand.service.ref],
    summary: `${scaled}, so Service ${demand.service.ref.name} has no pods for those who call it.`,
    evidence: [replicas, demand.proof],
    fixes: [{ title: `Scale ${ref.name} to 1`, actions: [{ type: 'scale', target: ref, replicas: 1 }] }],
  };
}
