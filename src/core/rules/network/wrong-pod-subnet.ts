import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence, logEvidence, messageEvidence } from '../../analysis/evidence';
import { failedRunOf, logOf } from '../../analysis/failed-runs';
import { deletePods } from '../../fixes/common';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { NodeFacts, PodFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import { counted } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { isInRange, isNearby, isSameFamily } from '../../analysis/ip-ranges';
import { loggedPodRange, podsOnRuntimeNetwork, RUNTIME_BRIDGES, sharedAddresses } from './runtime-network';

const NO_ROUTE = messagePattern(
  /no route to host|(?:network|host) is unreachable|EHOSTUNREACH|ENETUNREACH|NoRouteToHost/i,
);
/** Large clusters own a /14 or more, which may well include a runtime's default range. */
const WIDEST_POOL_BITS = 12;

interface Stray {
  pod: PodFacts;
  ip: string;
  node?: NodeFacts;
  podCidr?: string;
  bridge?: (typeof RUNTIME_BRIDGES)[number];
}

/** A node's pods that have an address of their own, and those of them that are in its range. */
interface Neighbours {
  all: readonly PodFacts[];
  inRange: readonly PodFacts[];
}

/** By the range that each pod was last compared with. Rules run over every pod at every change. */
const places = new WeakMap<PodFacts, { podCidr?: string; isStray: boolean; bridge?: Stray['bridge'] }>();

/**
 * A pod got its address from another network than the cluster's. Some CNIs ignore podCIDR, so a mismatch alone is
 * no fault: it takes a runtime's default range, peers that disagree, or a routing error with no peer to vouch for it.
 */
export const wrongPodSubnet: Rule = {
  cause: 'network.wrong-pod-subnet',
  about: {
    when: 'A pod’s IP is outside its node’s or its peers’ range, and is in a runtime’s default range (10.85/16, 10.88/16, 172.17/16), or its peers disagree, or it logs a routing error. In a text, also pods on two nodes with one address of such a range. A warning while the pod looks healthy.',
    notFor: 'Host-network pods, or a CNI that ignores podCIDR.',
  },
  explains: [
    'container.dependency-unreachable',
    'network.dns',
    'container.crash',
    'probe.liveness-kills',
    'probe.readiness-failing',
    'api.service-ip-unreachable',
    'rollout.stalled',
  ],
  *detect(world, request) {
    const proven: [Stray, readonly PodFacts[]][] = [];
    const neighbours = new Map<string, Neighbours>();
    const loggedRange = loggedPodRange(world);
    for (const pod of world.pods) {
      const stray = strayOf(world, pod, loggedRange);
      const peers = stray && disagreeingPeers(world, request, stray, neighbours);
      if (stray && peers) proven.push([stray, peers]);
    }
    const strays = new Set(proven.map(([{ pod }]) => pod));
    for (const [stray, peers] of proven) yield describeStray(world, request, stray, peers, strays);
    if (world.isExcerpt && proven.length === 0) yield* sharedAddresses(world);
    yield* podsOnRuntimeNetwork(world).filter(({ subject }) => !world.pod(subject)?.ips.length);
  },
};

function hasPodAddress(world: World, pod: PodFacts): boolean {
  const [ip] = pod.ips;
  return !!ip && !pod.hostNetwork && ip !== pod.hostIp && pod.phase !== 'Failed' && isCurrentPod(world, pod);
}

function strayOf(world: World, pod: PodFacts, loggedRange: string | undefined): Stray | undefined {
  const [ip] = pod.ips;
  if (!ip || !hasPodAddress(world, pod)) return undefined;
  const node = world.node(pod.node);
  const isOfFamily = (cidr: string | undefined): boolean => !!cidr && isSameFamily(ip, cidr);
  const podCidr = node?.podCidrs.find(isOfFamily) ?? (isOfFamily(loggedRange) ? loggedRange : undefined);
  let place = places.get(pod);
  if (!place || place.podCidr !== podCidr) places.set(pod, (place = { podCidr, ...placeOf(pod, ip, podCidr) }));
  return place.isStray ? { pod, ip, node, podCidr, bridge: place.bridge } : undefined;
}

function placeOf(pod: PodFacts, ip: string, podCidr?: string): { isStray: boolean; bridge?: Stray['bridge'] } {
  if (podCidr && isInRange(ip, podCidr)) return { isStray: false };
  const known = RUNTIME_BRIDGES.find(({ prefix }) => ip.startsWith(prefix));
  // Cloud CNIs take pod addresses from the node's own network, wherever that lies.
  const bridge = known && ![pod.hostIp, podCidr].some((own) => own && isNearby(ip, own)) ? known : undefined;
  return { isStray: !!(podCidr || bridge), bridge };
}

/** The node's pods that have a proper address, or undefined if nothing shows that the stray one is at fault. */
function disagreeingPeers(
  world: World,
  request: RequestEvidence,
  stray: Stray,
  known: Map<string, Neighbours>,
): readonly PodFacts[] | undefined {
  const { pod, ip, podCidr, bridge } = stray;
  const isFailing = pod.ready === false || pod.containers.some((container) => failedRunOf(world, pod, container));
  // Under a CNI that ignores podCIDR every pod comes this far, and must not cost a request.
  if (pod.node && !world.covers('Pod') && (bridge || isFailing))
    request({ type: 'node-pods', node: pod.node }, pod.ref);
  const key = `${pod.node} ${podCidr}`;
  const { all, inRange } = known.get(key) ?? neighboursOf(world, stray);
  known.set(key, { all, inRange });
  const proper = podCidr
    ? inRange
    : all.filter(({ ips: [other = ''] }) => isSameFamily(ip, other) && !isNearby(ip, other, WIDEST_POOL_BITS));
  if (podCidr && bridge) return proper;
  if (proper.length > 0 && !(podCidr && isNearby(ip, podCidr))) return proper;
  if (!isFailing) return undefined;
  const isVouchedFor = all.some(
    ({ ref, ready, ips: [other = ''] }) =>
      ready && ref.name !== pod.ref.name && isNearby(ip, other, proper.length > 0 ? 24 : 16),
  );
  return !isVouchedFor && routingError(world, request, pod) ? proper : undefined;
}

function neighboursOf(world: World, { pod: { node }, podCidr }: Stray): Neighbours {
  const all = (node ? (world.allPodsOn(node) ?? world.seenPodsOn(node)) : []).filter((pod) =>
    hasPodAddress(world, pod),
  );
  return { all, inRange: all.filter(({ ips: [ip = ''] }) => podCidr && isInRange(ip, podCidr)) };
}

function routingError(world: World, request: RequestEvidence, pod: PodFacts): Evidence | undefined {
  for (const container of pod.containers) {
    const run = failedRunOf(world, pod, container);
    const lines = (run && logOf(world, request, run)) ?? [];
    const index = lines.findLastIndex((line) => NO_ROUTE.test(line));
    if (index >= 0) return logEvidence(world, pod.ref, container.name, index);
  }
  const message = pod.ready ? undefined : world.messagesAbout(pod).find(({ text }) => NO_ROUTE.test(text));
  return message && messageEvidence(message);
}

function describeStray(
  world: World,
  request: RequestEvidence,
  stray: Stray,
  peers: readonly PodFacts[],
  all: Set<PodFacts>,
): Detection {
  const { pod, ip, node, podCidr, bridge } = stray;
  const symptom = routingError(world, request, pod);
  const isFailing = !!symptom || pod.containers.some((container) => failedRunOf(world, pod, container));
  const isNodes = node?.podCidrs.includes(podCidr ?? '');
  const expected = podCidr
    ? `${isNodes ? `node ${pod.node}` : 'the cluster'}'s pod range ${podCidr}`
    : 'the range of its peers';
  const [peer] = peers;
  return {
    subject: pod.ref,
    severity: isFailing ? 'error' : 'warning',
    certainty: symptom && (bridge || peer) ? 'confirmed' : 'likely',
    brief: `wrong pod network (${ip})`,
    summary: `Pod IP ${ip} is outside ${expected}${bridge ? `: it came from the default bridge of ${bridge.runtime}` : ''}.`,
    evidence: [
      fieldEvidence(pod, ['status', 'podIP'], `Pod ${pod.ref.name} has IP ${ip}`),
      ...(node && isNodes ? [fieldEvidence(node, ['spec', 'podCIDR'], `Node ${pod.node} has podCIDR ${podCidr}`)] : []),
      ...(symptom ? [{ ...symptom, note: 'no route from that network' }] : []),
      ...(peer ? [{ text: `${counted(peers.length, 'other pod')} on the node got a proper address` }] : []),
      ...(bridge ? [{ text: `${bridge.range} is the default range of ${bridge.runtime}` }] : []),
    ],
    toSettle: symptom ? undefined : 'From inside the pod, try to reach the kubernetes Service.',
    since: pod.createdAt,
    fixes: [
      // A second pool of addresses looks the same, and then a new pod gains nothing.
      ...(isFailing || bridge ? [recreate(world, pod, all)] : []),
      {
        title: 'Remove the stray CNI config from the node',
        detail: 'The runtime uses the first file in /etc/cni/net.d. If the stray one is still there, remove it first.',
      },
    ],
  };
}

function recreate(world: World, pod: PodFacts, strays: Set<PodFacts>): Fix {
  if (!pod.owner)
    return { title: 'Recreate the pod', detail: 'It has no owner, so save its manifest before you delete it.' };
  const names = world
    .podsOf(world.rolloutOf(pod.ref))
    .filter((each) => strays.has(each))
    .map(({ ref }) => ref.name);
  return {
    title: names.length === 1 ? 'Recreate the pod' : `Recreate the ${names.length} pods`,
    detail: 'A pod keeps its address for life; restarts of its containers do not help.',
    actions: deletePods(pod.ref, names.sort()),
  };
}
