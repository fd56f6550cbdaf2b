// Evaluates NetworkPolicies. Whatever cannot be known, such as a namespace's labels, is taken to allow.
import type {
  V1NetworkPolicyEgressRule,
  V1NetworkPolicyIngressRule,
  V1NetworkPolicyPeer,
  V1NetworkPolicyPort,
} from '@kubernetes/client-node';
import { NETWORK_POLICIES, type NetworkPolicyFacts } from '../kinds/network-policy';
import type { PodFacts } from '../model/facts';
import { matchesSelector } from '../model/label-selector';
import { fieldsOf, itemsOf, type Wire } from '../model/wire';
import { numberOf, scalarsOf, stringOf, stringsOf } from '../util/json';
import type { World } from '../world/world';
import { isInRange } from './ip-ranges';

export type Direction = 'Ingress' | 'Egress';

export interface Flow {
  direction: Direction;
  /** The pod whose policies are asked. */
  pod: PodFacts;
  /** The other end; absent where any peer may be meant. */
  peer?: PodFacts;
  port?: number;
}

type PolicyRule = Wire<V1NetworkPolicyIngressRule & V1NetworkPolicyEgressRule>;

const NAME_LABEL = 'kubernetes.io/metadata.name';

/** The policies that isolate the pod, if none of them allows the flow. */
export function denying(world: World, flow: Flow): NetworkPolicyFacts[] {
  const { direction, pod } = flow;
  if (!pod.labels || pod.hostNetwork) return [];
  const isolating = world.summaries(NETWORK_POLICIES, pod.ref.namespace).filter(({ fields }) => {
    const spec = fieldsOf(fields.spec);
    const types = stringsOf(spec.policyTypes ?? ['Ingress', ...(spec.egress ? ['Egress'] : [])]);
    return !!spec.podSelector && types.includes(direction) && matchesSelector(spec.podSelector, pod.labels ?? {});
  });
  const rules = isolating.flatMap(({ fields }) =>
    itemsOf<PolicyRule>(fieldsOf(fields.spec)[direction === 'Ingress' ? 'ingress' : 'egress']),
  );
  return rules.some((rule) => allows(rule, flow)) ? [] : isolating;
}

function allows(rule: PolicyRule, { direction, pod, peer, port }: Flow): boolean {
  const ports = itemsOf(rule.ports);
  const peers = itemsOf(direction === 'Ingress' ? rule.from : rule.to);
  const hasPort = (each: Wire<V1NetworkPolicyPort>): boolean => {
    const first = numberOf(each.port);
    return !port || !first || (port >= first && port <= (numberOf(each.endPort) ?? first));
  };
  return (
    (ports.length === 0 || ports.some(hasPort)) &&
    (peers.length === 0 || !peer || peers.some((each) => includes(each, peer, pod.ref.namespace)))
  );
}

function includes(
  { ipBlock, namespaceSelector, podSelector }: Wire<V1NetworkPolicyPeer>,
  peer: PodFacts,
  home?: string,
): boolean {
  if (ipBlock)
    return peer.ips.length === 0 || peer.ips.some((ip) => isInRange(ip, stringOf(fieldsOf(ipBlock).cidr) ?? ''));
  const named = namespaceSelector ? scalarsOf(fieldsOf(namespaceSelector).matchLabels)[NAME_LABEL] : home;
  return (!named || named === peer.ref.namespace) && (!peer.labels || matchesSelector(podSelector, peer.labels));
}
