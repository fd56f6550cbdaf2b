import { isServing, lacks } from '../../analysis/calls/backends';
import { isDnsFailure } from '../../analysis/calls/dns';
import { callerOf, failedCalls, type Call } from '../../analysis/calls/failed-calls';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { programMessages } from '../../analysis/prose';
import type { Detection } from '../../model/detection';
import type { Message, OtherFacts } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import { listed } from '../../util/format';
import { podsBehind } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { denying, type Flow } from '../../analysis/network-policies';

/** Cilium's monitor, and Hubble. */
const DROPPED = messagePattern(
  /drop \(Policy denied|drop: Policy denied \(L|Policy denied(?: by denylist)?\)? DROPPED|DROPPED \(Policy denied/,
);
const DNS_PORT = 53;

export const policyBlocks: Rule = {
  cause: 'network.policy-blocks',
  about: {
    when: 'A call to a ready pod, or a DNS lookup, gets no answer, and NetworkPolicies isolate one end with no rule that allows it. In a text, also a packet that Cilium says a policy denied.',
    notFor:
      'A policy with no failed call, since not every network plugin enforces them; or a plugin’s own kinds of policy.',
  },
  explains: ['container.dependency-unreachable', 'network.dns'],
  *detect(world, request) {
    for (const call of failedCalls(world)) {
      for (const flow of flowsOf(world, call)) {
        if (call.subject) lookUp(world, request, call.subject, 'NetworkPolicy', flow.pod.ref.namespace);
        const policies = denying(world, flow);
        if (policies.length > 0) yield describe(world, call, flow, policies);
      }
    }
    if (world.isExcerpt) yield* [...programMessages(world, DROPPED)].map(describeDrop);
  },
};

export function isBlocked(world: World, call: Call): boolean {
  return flowsOf(world, call).some((flow) => denying(world, flow).length > 0);
}

function flowsOf(world: World, call: Call): Flow[] {
  const { pod, target, service, address, way, isFatal, persists } = call;
  if (!pod || !(isFatal || persists)) return [];
  if (isDnsFailure(world, call)) return [{ direction: 'Egress', pod, port: DNS_PORT }];
  if (!target || way?.name === 'refused' || lacks(call.service, address?.port)) return [];
  const server = (target.type === 'pod' ? [target] : podsBehind(world, target.ref)).find((each) =>
    isServing(world, each),
  );
  if (!server) return [];
  // Policies see the pod's port, not the Service's.
  const port = service
    ? Number(service.ports.find((each) => each.port === address?.port)?.targetPort) || undefined
    : address?.port;
  return [
    { direction: 'Egress', pod, peer: server, port },
    { direction: 'Ingress', pod: server, peer: pod, port },
  ];
}

function describe(world: World, call: Call, { direction, pod, peer, port }: Flow, policies: OtherFacts[]): Detection {
  const names = listed(policies.map(({ ref }) => ref.name));
  const own = world.rolloutOf(pod.ref).name;
  const other = peer ? world.rolloutOf(peer.ref).name : 'DNS';
  const traffic = `${direction === 'Egress' ? 'egress to' : 'ingress from'} ${other}${port ? ` on port ${port}` : ''}`;
  return {
    ...callerOf(call),
    variant: `${direction}/${own}/${other}`,
    severity: 'error',
    certainty: 'likely',
    brief: `blocked by policy ${names}`,
    summary: `NetworkPolicy ${names} isolates ${own}, and no rule allows ${traffic}.`,
    evidence: [
      ...policies.map((each) =>
        fieldEvidence(each, ['spec'], `NetworkPolicy ${each.ref.name} selects pod ${pod.ref.name} for ${direction}`),
      ),
      ...call.evidence,
    ],
    fixes: [{ title: `Allow ${own} ${traffic}` }],
  };
}

function describeDrop(message: Message): Detection {
  return {
    subject: null,
    output: message.section,
    severity: 'error',
    certainty: 'confirmed',
    brief: 'a policy drops packets',
    summary: 'The network plugin drops packets because no policy allows them.',
    evidence: [messageEvidence(message)],
    fixes: [{ title: 'Allow that traffic in a policy, if it is meant to pass' }],
  };
}
