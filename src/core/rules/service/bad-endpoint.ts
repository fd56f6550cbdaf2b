import { isServing } from '../../analysis/calls/backends';
import { failedCalls } from '../../analysis/calls/failed-calls';
import { deadEnd, isSidePort, showsPort } from '../../analysis/calls/served-ports';
import { fieldEvidence } from '../../analysis/evidence';
import { routeEvidence } from '../../analysis/routes';
import { patched } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { PodFacts, ServiceFacts, ServicePort } from '../../model/facts';
import { refKey, sameRef, slashName } from '../../model/ref';
import { podsSelected } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { lastingLabels, labelText } from './labels';
import { CALLS_FAIL } from './uses';

export const badEndpoint: Rule = {
  cause: 'service.bad-endpoint',
  about: {
    when: 'A Service selects the ready pods of two workloads. One serves its `targetPort`, and the other runs another command or serves another port, so a share of the connections is refused. Offers a narrower selector.',
    notFor:
      'A canary that runs the same command or names the port, a named `targetPort`, a metrics port or a headless Service.',
  },
  explains: CALLS_FAIL,
  *detect(world) {
    for (const service of world.services) {
      const selected = service.clusterIps[0] ? podsSelected(world, service.ref.namespace, service.selector ?? {}) : [];
      if (selected.every(({ owner }) => sameRef(owner, selected[0]?.owner))) continue;
      const serving = selected.filter((pod) => isServing(world, pod));
      const pods = [...new Map(serving.map((pod) => [refKey(world.rolloutOfPod(pod)), pod])).values()];
      for (const port of service.ports) {
        const target = Number(port.targetPort);
        const server = target && !isSidePort(service, port) && pods.find((pod) => showsPort(pod, target));
        if (!server) continue;
        for (const pod of pods) if (isStranger(pod, server, port)) yield describe(world, service, port, server, pod);
      }
    }
  },
};

function isStranger(pod: PodFacts, server: PodFacts, port: ServicePort): boolean {
  if (showsPort(pod, Number(port.targetPort))) return false;
  const commands = server.containers.map(({ commandLine }) => commandLine.join(' '));
  const runsOther = pod.containers.every(
    ({ role, commandLine }) => role !== 'app' || (commandLine.length > 0 && !commands.includes(commandLine.join(' '))),
  );
  return runsOther || pod.owner?.kind === 'Job' || !!deadEnd(port, pod)?.isEvident;
}

function describe(world: World, service: ServiceFacts, port: ServicePort, server: PodFacts, pod: PodFacts): Detection {
  const { ref, selector = {} } = service;
  const [meant, stranger] = [world.rolloutOfPod(server), world.rolloutOfPod(pod)];
  const call = failedCalls(world).find((each) => each.service === service || each.target === pod);
  const uses = call?.evidence ?? routeEvidence(world, ref, port);
  const apart = lastingLabels(server).filter(([key, value]) => pod.labels?.[key] !== value);
  const narrower = { spec: { selector: Object.fromEntries(apart) } };
  return {
    subject: ref,
    variant: stranger.name,
    severity: uses.length > 0 ? 'error' : 'warning',
    certainty: 'likely',
    brief: `also selects ${stranger.name}`,
    summary: `Service ${ref.name} selects ${slashName(stranger)} as well as ${slashName(meant)}. Nothing shows that ${stranger.name} listens on ${port.targetPort}, so its share of the connections is refused.`,
    evidence: [
      fieldEvidence(
        service,
        ['spec', 'selector'],
        `Service ${ref.name} selects ${labelText(Object.entries(selector))}`,
      ),
      fieldEvidence(
        pod,
        ['metadata', 'labels'],
        `Pod ${pod.ref.name} is ready, and has ${labelText(lastingLabels(pod))}`,
      ),
      ...uses,
    ],
    toSettle: `From another pod, connect to ${pod.ips[0] ?? pod.ref.name}:${port.targetPort}.`,
    affects: [stranger],
    fixes: [
      apart.length > 0
        ? { title: `Also select ${labelText(apart)}`, actions: patched(ref, narrower, 'merge') }
        : { title: `Give the pods of ${slashName(stranger)} labels that the Service does not select` },
    ],
  };
}
