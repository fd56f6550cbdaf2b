import { openNodes } from '../../analysis/scheduling/capacity';
import { holderEvidence, holdersAmong, holderWords, holdsPlace } from '../../analysis/scheduling/holders';
import { detectionsOf, unlessRelieved, unschedulableFor } from '../../analysis/scheduling/unschedulable';
import { makeWay } from '../../fixes/make-way';
import { changed } from '../../fixes/template';
import type { DetectionDetails } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import { listed } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

export const hostPort: Rule = {
  cause: 'schedule.host-port',
  about: {
    when: 'A host port of the pod is taken on every node that it could use. Says who holds it, such as the old revision. `info` while the workload is making room.',
    notFor: 'A process that finds its port taken after it has started, which is `container.port-in-use`.',
  },
  explains: ['rollout.stalled'],
  detect: (world) =>
    unschedulableFor(world, 'host-port').flatMap((each) =>
      detectionsOf(each, unlessRelieved(world, each, describe(world, each.pod))),
    ),
};

function hostPortsOf(pod: PodFacts | undefined): string[] {
  return (pod?.containers ?? []).flatMap(({ ports }) =>
    ports.flatMap(({ hostPort: port, protocol }) => (port ? `${port}/${protocol}` : [])),
  );
}

function describe(world: World, pod: PodFacts | undefined): DetectionDetails {
  const wanted = hostPortsOf(pod);
  const nodes = pod ? openNodes(world, pod) : [];
  const placed = nodes.length > 0 ? nodes.flatMap(({ ref }) => world.seenPodsOn(ref.name)) : world.pods;
  const rivals = placed.filter(
    (other) => holdsPlace(other) && hostPortsOf(other).some((port) => wanted.includes(port)),
  );
  const holders = holdersAmong(world, pod, rivals);
  const holder = holderWords(world, holders);
  const taken = wanted.filter((port) => rivals.some((other) => hostPortsOf(other).includes(port)));
  const ports = (taken.length > 0 ? taken : wanted).map((port) => port.replace('/TCP', ''));
  const port =
    ports.length > 0 ? `host port ${taken.length > 0 ? listed(ports) : ports.join(' or ')}` : 'its host port';
  const changes = changed(world, pod, /^(?:ports|hostNetwork|nodeSelector)/);
  return {
    brief: holders.old.length > 0 ? `old revision holds ${port}` : `${port} is taken`,
    summary: `No node that the pod could use has ${port} free${holder ? `: ${holder} holds it` : ''}.`,
    evidence: [...holderEvidence(holders, port), ...changes.evidence],
    fixes: [
      ...changes.fixes,
      ...makeWay(world, pod, holders),
      { title: 'Use another host port, or a Service in its place' },
    ],
  };
}
