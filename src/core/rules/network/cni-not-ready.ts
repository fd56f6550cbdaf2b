import { isOfApi } from '../../analysis/calls/peer';
import { fieldEvidence } from '../../analysis/evidence';
import { isJoining } from '../../analysis/new-nodes';
import type { Detection } from '../../model/detection';
import type { Message, NodeFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { NO_ADDRESS_LEFT } from './ip-exhausted';
import { sandboxDetection, sandboxFailures } from './sandbox';

const UNINITIALIZED = messagePattern(
  /NetworkPluginNotReady|NetworkReady=false|cni plugin not initialized|cni config uninitialized|[Nn]o CNI configuration file in|[Nn]o networks found in \/|no network config found in|Missing CNI default network/,
);
const SET_UP_FAILS = messagePattern([
  ['containerd', /failed to setup network for sandbox/, 'failed to setup network for sandbox "1a2b"'],
  [
    'dockershim',
    /[Nn]etworkPlugin (?:cni|kubenet) failed to set up pod/,
    'networkPlugin cni failed to set up pod "till-0_shop" network',
  ],
  ['CRI-O', /failed to create pod network sandbox/, 'failed to create pod network sandbox k8s_till-0_shop'],
  [
    'CRI-O',
    /error adding (?:pod \S{1,320}|container) to (?:CNI )?network/,
    'error adding pod shop_till-0 to CNI network "pods"',
  ],
  ['Flannel', /subnet\.env: no such file/, 'open /run/flannel/subnet.env: no such file or directory'],
  ['libcni', /failed to find plugin "[\w-]{1,40}" in path/, 'failed to find plugin "bridge" in path [/opt/cni/bin]'],
  ['Flannel', /Error registering network: /, 'Error registering network: failed to acquire lease'],
]);
const REASONS: readonly [words: RegExp, why: string, fix: string][] = [
  [
    /subnet\.env/,
    'Flannel has not written its subnet.env',
    'Get Flannel’s pod on that node running, or remove its config if it was uninstalled',
  ],
  [
    /calico\/nodename/,
    'calico-node has not started',
    'Get calico-node running on that node, or remove its config if it was uninstalled',
  ],
  [
    /pod cidr not assigned|net config doesn't contain/,
    'the node has no podCIDR within Flannel’s network',
    'Give the cluster a pod CIDR, and make Flannel’s Network the same',
  ],
  [/failed to find plugin/, 'a program that its config names is not installed', 'Install the CNI plugins on the node'],
  [
    /already has an IP address different/,
    'its bridge has an address from an earlier network',
    'Delete the stale bridge on the node',
  ],
  [
    /\.sock\b|:50051|Cilium (?:agent|daemon|API)/i,
    'its agent does not answer',
    'Get the plugin’s pod on that node running',
  ],
  [UNINITIALIZED, 'the runtime has no CNI config', 'Install a network plugin, or get its pod on that node running'],
];
const AGENT =
  /^(?:kube-flannel|calico-node|cilium|weave-net|aws-node|canal|kube-router|antrea-agent|ovnkube-node|kindnet)/;

export const cniNotReady: Rule = {
  cause: 'network.cni-not-ready',
  about: {
    when: 'A node has no network plugin, or the plugin fails to set up a pod. The finding follows it to the plugin’s own pods where they are shown.',
    notFor:
      'A node that is joining, a pod in its first 30 s on a node or that has had its address since, or a plugin that cannot use the API server, which is an `api.*` cause.',
  },
  explains: ['rollout.stalled', 'node.not-ready', 'schedule.taint'],
  followsOutage: true,
  detect: (world) => [
    ...world.nodes.flatMap((node) => ofNode(world, node)),
    ...sandboxFailures(world, UNINITIALIZED, SET_UP_FAILS)
      .filter((message) => !NO_ADDRESS_LEFT.test(message.text) && !isOfApi(world, message))
      .map((message) => ofMessage(world, message)),
  ],
};

function ofNode(world: World, node: NodeFacts): Detection[] {
  const { Ready: ready } = node.conditions;
  if (ready?.holds !== false || !UNINITIALIZED.test(ready.message ?? '')) return [];
  if (isJoining(world, node)) return [];
  const evidence = [fieldEvidence(node, ready.path, ready.message ?? '')];
  const details = describe(world, ready.message ?? '', node.ref.name);
  return [{ ...details, subject: node.ref, severity: 'error', certainty: 'confirmed', evidence }];
}

function ofMessage(world: World, message: Message): Detection {
  const name = message.subject?.kind === 'Node' ? message.subject.name : world.pod(message.subject)?.node;
  const node = world.node(name);
  const detection = { ...sandboxDetection(message), ...describe(world, message.text, name) };
  if (!node || ofNode(world, node).length === 0) return detection;
  return { ...detection, subject: node.ref, affects: message.subject?.kind === 'Pod' ? [message.subject] : [] };
}

function describe(
  world: World,
  text: string,
  node: string | undefined,
): Pick<Detection, 'brief' | 'summary' | 'fixes' | 'reliesOn'> {
  const [, why, fix = 'Read the log of the plugin’s pod on that node, and check /etc/cni/net.d'] =
    REASONS.find(([words]) => words.test(text)) ?? [];
  return {
    brief: 'pod network is not ready',
    summary: `The network plugin${node ? ` on node ${node}` : ''} cannot set up pods${why ? `: ${why}` : ''}.`,
    reliesOn: agentsOn(world, node),
    fixes: [{ title: fix }],
  };
}

function agentsOn(world: World, node: string | undefined): ObjectRef[] {
  return (node ? world.seenPodsOn(node) : [])
    .filter(({ ref, ready }) => !ready && AGENT.test(ref.name))
    .map(({ ref }) => ref);
}
