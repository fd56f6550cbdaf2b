// What a text shows of pods on a runtime's own network, where it does not show their nodes' ranges.
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import type { PodFacts, Section } from '../../model/facts';
import { requestOf } from '../../parse/command';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';

export const RUNTIME_BRIDGES = [
  { prefix: '10.85.', range: '10.85.0.0/16', runtime: 'CRI-O' },
  { prefix: '10.88.', range: '10.88.0.0/16', runtime: 'Podman and containerd' },
  { prefix: '172.17.', range: '172.17.0.0/16', runtime: 'Docker' },
];
/** CRI-O logs which CNI network it gives each pod. */
const ADDED = messagePattern(/Adding pod ([a-z\d-]{1,63})_([a-z\d.-]{1,253}) to CNI network "(podman|crio)"/);
const FOUND = messagePattern(
  /Found CNI network (?!podman|crio|loopback|lo\b)(\S{1,80}) \(type=\S{1,40} at (\S{1,200}\w)/,
);

const REMOVE_STRAY_CONFIG = { title: 'Remove the stray CNI config from /etc/cni/net.d, then recreate the pod' };

/** On one node CRI-O's own bridge can be all the network that there is. Podman's never is. */
export function podsOnRuntimeNetwork(world: World): Detection[] {
  const [proper] = world.matching(FOUND);
  return world.matching(ADDED).flatMap(({ message, match: [, namespace, name = '', network] }): Detection[] => {
    if (!proper && network !== 'podman') return [];
    return [
      {
        subject: { kind: 'Pod', namespace, name },
        severity: 'warning',
        certainty: 'likely',
        brief: `on the ${network} bridge, not the cluster’s network`,
        summary: `Pod ${name} was given the runtime’s default network "${network}"${proper ? `, and not "${proper.match[1]}"` : ''}.`,
        evidence: [
          messageEvidence(message),
          ...(proper ? [{ ...messageEvidence(proper.message), note: 'the cluster’s network' }] : []),
        ],
        toSettle: 'Compare the pods’ addresses: kubectl get pods -A -o wide',
        fixes: [REMOVE_STRAY_CONFIG],
      },
    ];
  });
}

/** Each node's bridge hands out the same addresses. */
export function sharedAddresses(world: World): Detection[] {
  // A second listing may be of another cluster, or of another time.
  if ((world.observations.sections ?? []).filter(listsPods).length > 1) return [];
  const holders = new Map<string, PodFacts>();
  return world.pods.flatMap((pod): Detection[] => {
    const [ip = ''] = pod.ips;
    const bridge = RUNTIME_BRIDGES.find(({ prefix }) => ip.startsWith(prefix));
    if (!bridge || !pod.node || pod.phase !== 'Running') return [];
    const holder = holders.get(ip) ?? pod;
    holders.set(ip, holder);
    if (holder.node === pod.node) return [];
    return [
      {
        subject: pod.ref,
        severity: 'warning',
        certainty: 'likely',
        brief: `wrong pod network (${ip})`,
        summary: `Pods on two nodes have the IP ${ip}: it came from the default bridge of ${bridge.runtime}.`,
        evidence: [pod, holder].map((each) =>
          fieldEvidence(each, ['status', 'podIP'], `Pod ${each.ref.name} on ${each.node} has IP ${ip}`),
        ),
        toSettle: 'Compare these addresses with the nodes’ podCIDRs: kubectl describe nodes',
        fixes: [REMOVE_STRAY_CONFIG],
      },
    ];
  });
}

function listsPods({ command = '' }: Section): boolean {
  const request = requestOf(command);
  return request?.verb === 'get' && request.kind === 'Pod' && /\s(?:-\w?o|--output)/.test(command);
}

const CLUSTER_RANGE = messagePattern(
  /(?:--pod-network-cidr|--cluster-cidr)[= ]"?([\d.]{7,15}\/\d\d?)|podSubnet: "?([\d.]{7,15}\/\d\d?)/,
);

/** The pod range that a text shows its cluster to have been set up with. */
export function loggedPodRange(world: World): string | undefined {
  const commands = (world.observations.sections ?? []).map(({ command = '' }) => CLUSTER_RANGE.exec(command));
  const match = world.matching(CLUSTER_RANGE)[0]?.match ?? commands.find(Boolean);
  return match?.[1] ?? match?.[2];
}
