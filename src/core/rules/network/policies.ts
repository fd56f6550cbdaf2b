// Evaluates NetworkPolicies. Whatever cannot be known, such as a namespace's labels, is taken to allow.
import type { Labels, OtherFacts, PodFacts } from '../../model/facts';
import { numberOf, objectOf, objectsOf, scalarsOf, stringOf, stringsOf, type JsonObject } from '../../util/json';
import type { World } from '../../world/world';
import { isInRange } from './addresses';

export type Direction = 'Ingress' | 'Egress';

export interface Flow {
  direction: Direction;
  /** The pod whose policies are asked. */
  pod: PodFacts;
  /** The other end; absent where any peer may be meant. */
  peer?: PodFacts;
  port?: number;
}

const NAME_LABEL = 'kubernetes.io/metadata.name';

/** The policies that isolate the pod, if none of them allows the flow. */
export function denying(world: World, flow: Flow): OtherFacts[] {
  const { direction, pod } = flow;
  if (!pod.labels || pod.hostNetwork) return [];
  const isolating = world.others('NetworkPolicy', pod.ref.namespace).filter(({ fields }) => {
    const spec = objectOf(fields.spec);
    const types = stringsOf(spec.policyTypes ?? ['Ingress', ...(spec.egress ? ['Egress'] : [])]);
    return !!spec.podSelector && types.includes(direction) && matches(spec.podSelector, pod.labels ?? {});
  });
  const rules = isolating.flatMap(({ fields }) => objectsOf(objectOf(fields.spec)[direction.toLowerCase()]));
  return rules.some((rule) => allows(rule, flow)) ? [] : isolating;
}

function allows(rule: JsonObject, { direction, pod, peer, port }: Flow): boolean {
  const ports = objectsOf(rule.ports);
  const peers = objectsOf(direction === 'Ingress' ? rule.from : rule.to);
  const hasPort = (each: JsonObject): boolean => {
    const first = numberOf(each.port);
    return !port || !first || (port >= first && port <= (numberOf(each.endPort) ?? first));
  };
  return (
    (ports.length === 0 || ports.some(hasPort)) &&
    (peers.length === 0 || !peer || peers.some((each) => includes(each, peer, pod.ref.namespace)))
  );
}

function includes({ ipBlock, namespaceSelector, podSelector }: JsonObject, peer: PodFacts, home?: string): boolean {
  if (ipBlock)
    return peer.ips.length === 0 || peer.ips.some((ip) => isInRange(ip, stringOf(objectOf(ipBlock).cidr) ?? ''));
  const named = namespaceSelector ? scalarsOf(objectOf(namespaceSelector).matchLabels)[NAME_LABEL] : home;
  return (!named || named === peer.ref.namespace) && (!peer.labels || matches(podSelector, peer.labels));
}

function matches(selector: unknown, labels: Labels): boolean {
  const { matchLabels, matchExpressions } = objectOf(selector);
  return (
    Object.entries(scalarsOf(matchLabels)).every(([key, value]) => labels[key] === value) &&
    objectsOf(matchExpressions).every(({ key, operator, values }) => {
      const value = labels[stringOf(key) ?? ''];
      if (operator === 'Exists' || operator === 'DoesNotExist')
        return (value !== undefined) === (operator === 'Exists');
      return (value !== undefined && stringsOf(values).includes(value)) === (operator === 'In');
    })
  );
}
