import { isDown, isUp } from '../../analysis/calls/backends';
import { failedCalls, isOrdinaryWait } from '../../analysis/calls/failed-calls';
import { isRelayed } from '../../analysis/calls/relayed';
import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { emptyBackends } from '../../analysis/proxy-errors';
import { routeEvidence } from '../../analysis/routes';
import type { Detection } from '../../model/detection';
import type { Evidence } from '../../model/finding';
import { refKey, slashName, type ObjectRef } from '../../model/ref';
import { counted } from '../../util/format';
import { backendsOf, podsBehind, workloadsSelected } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { CALLS_FAIL } from './uses';

/** Endpoints objects that only hold a leader's lock. */
const LOCKS = /^kube-(?:scheduler|controller-manager)$|provisioner|^\w+\.\w/;

/** One `kubectl apply` may create a Service before its workload. */
const APPLY_SECONDS = 10;

export const noEndpoints: Rule = {
  cause: 'service.no-endpoints',
  about: {
    when: 'A Service that something fails to call, or that a route points at, has no ready pod. The finding follows it to the workloads that it selects. In a text, also a proxy’s complaint or an empty Endpoints row.',
    notFor: 'A Service that nobody is seen to call, whose pods are starting or failing.',
    isSymptom: true,
  },
  explains: CALLS_FAIL,
  followsOutage: true,
  *detect(world) {
    const seen = new Set<string>();
    const calls = [...failedCalls(world)].sort((a, b) => Number(b.isFatal) - Number(a.isFatal));
    for (const call of calls) {
      const { service, pod, isFatal, persists } = call;
      if (!service || seen.has(refKey(service.ref)) || !isDown(world, service, pod)) continue;
      seen.add(refKey(service.ref));
      const evidence = fieldEvidence(
        service,
        ['spec', 'selector'],
        `Service ${service.ref.name} has no ready endpoint`,
      );
      yield {
        ...describe(world, service.ref, evidence),
        onlyAsEffect: !(isFatal || persists) || isOrdinaryWait(world, call),
        tier: isFatal ? 'workload' : 'secondary',
      };
    }
    for (const service of world.services) {
      const { ref, createdAt } = service;
      const [routed] = routeEvidence(world, ref);
      if (!routed || seen.has(refKey(ref)) || !isDown(world, service)) continue;
      seen.add(refKey(ref));
      const isNew = world.hasClock && (world.secondsSince(createdAt) ?? Infinity) < APPLY_SECONDS;
      // Pods that are only starting are no fault, and workloads that fail have findings of their own.
      yield { ...describe(world, ref, routed), onlyAsEffect: isNew || backendsOf(world, ref).length > 1 };
    }
    if (world.isExcerpt) yield* reportedEmpty(world).filter(({ subject }) => !subject || !seen.has(refKey(subject)));
  },
};

function reportedEmpty(world: World): Detection[] {
  const failureMessages = emptyBackends(world).flatMap(({ message, service }) => {
    const listed = world.service(service);
    if (isRelayed(message.text) || (listed && isUp(world, listed))) return [];
    return describe(world, service, messageEvidence(message));
  });
  // Beside its pods, their state or their labels tell more.
  const isBare = world.workloads.length === 0 && world.pods.every(({ ready, labels }) => ready && !labels);
  const rows = isBare ? world.observations.facts.filter(({ ref }) => !LOCKS.test(ref.name)) : [];
  const empty = rows.flatMap((facts) =>
    facts.type === 'endpoints' && facts.owner && world.endpointsOf(facts.owner)?.length === 0
      ? describe(world, facts.owner, fieldEvidence(facts, [], `Service ${facts.owner.name} has no endpoints`))
      : [],
  );
  return [...failureMessages, ...empty].map((each) => ({ ...each, severity: 'warning', tier: 'client-error' }));
}

function describe(world: World, service: ObjectRef, evidence: Evidence): Detection {
  const pods = podsBehind(world, service).filter((pod) => isCurrentPod(world, pod));
  const [workload] = workloadsSelected(world, service);
  const why =
    pods.length > 0
      ? `it selects ${counted(pods.length, 'pod')}, and none is ready`
      : workload && `${slashName(workload.ref)} has no pods`;
  return {
    subject: service,
    severity: 'error',
    certainty: 'confirmed',
    brief: 'no ready pod',
    summary: `Service ${service.name} has no endpoints${why ? `: ${why}` : ''}.`,
    evidence: [evidence],
    toSettle: `Compare its selector with the pods’ labels and readiness: kubectl describe service ${service.name}`,
    reliesOn: backendsOf(world, service).slice(1),
    fixes: [{ title: `Get a pod that ${service.name} selects running and ready` }],
  };
}
