import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { isJoining } from '../../analysis/new-nodes';
import { unschedulableFor, type Unschedulable } from '../../analysis/scheduling/unschedulable';
import type { Detection } from '../../model/detection';
import type { Message, NodeFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { counted } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { isDown, isOfNode, keptOff, NODE_EFFECTS, nodeOf, nodeWords, podsKeptOff, podsOn, subjectPod } from './faults';

const NODE_NOT_READY = messagePattern([
  ['node controller', /Kubelet (?:stopped posting|never posted) node status/, 'Kubelet stopped posting node status.'],
  ['node controller', /status is now: NodeNotReady/, 'Node node-a status is now: NodeNotReady'],
  ['node controller', /Node is not ready/, 'Node is not ready'],
  ['kubelet', /Node became not ready/, '"Node became not ready" node="node-a"'],
  [
    'node controller',
    /which was running pod \S{1,253} is unresponsive/,
    'Node node-a which was running pod till-0 is unresponsive',
  ],
  ['kubelet', /[Ff]ailed to run Kubelet: /, 'failed to run Kubelet: running with swap on is not supported'],
  ['kubelet', /Failed to start ContainerManager/, '"Failed to start ContainerManager"'],
  [
    'kubelet',
    /failed to load [Kk]ubelet config file/,
    'failed to load Kubelet config file /var/lib/kubelet/config.yaml',
  ],
  [
    'systemd',
    /kubelet\.service: (?:Main process exited|Failed with result)/,
    'kubelet.service: Main process exited, code=exited, status=1/FAILURE',
  ],
  [
    'kubeadm',
    /kubelet isn't running or healthy/,
    "[kubelet-check] It seems like the kubelet isn't running or healthy.",
  ],
]);
const LEAVING = /ToBeDeleted|karpenter\.sh\/disrupt|cloudprovider\.kubernetes\.io\/shutdown/;
const OF_NETWORK = /NetworkPluginNotReady|network (?:plugin is )?not ready|cni /i;

/** The wording, what it means, and the fix. */
const REASONS: readonly [RegExp, string, string][] = [
  [
    /posting node status|posted node status|NodeStatus(?:Unknown|NeverUpdated)|unreachable|unresponsive/,
    'its kubelet has stopped reporting',
    'Check that the machine is up, then start its kubelet or read its journal (journalctl -u kubelet)',
  ],
  [OF_NETWORK, 'its network plugin is not ready', 'Install or fix the network plugin'],
  [/swap on/, 'its kubelet refuses to run with swap on', 'Turn swap off, or set failSwapOn: false'],
  [/cgroup driver/, 'its kubelet and its runtime use different cgroup drivers', 'Give both the same cgroup driver'],
  [/shutting down/, 'it is shutting down', 'Start the machine again, or delete the Node'],
  [
    /run Kubelet|ContainerManager|config file|kubelet\.service|isn't running/,
    'its kubelet does not start',
    'Fix the last error in the kubelet’s journal (journalctl -u kubelet)',
  ],
  [
    /no nodes available/,
    'the scheduler knows of no node that is ready',
    'Add a node, or find out why its kubelet has not registered',
  ],
];

export const notReady: Rule = {
  cause: 'node.not-ready',
  about: {
    when: 'A node is NotReady, its kubelet has stopped reporting, or its kubelet does not start. One finding, with the node’s pods as effects.',
    notFor: 'A node that is joining or being removed, which is `info`; an old event about a node that is ready now.',
  },
  explains: NODE_EFFECTS,
  *detect(world) {
    const down = world.nodes.filter(isDown);
    const blocked = [...keptOff(world, 'not-ready'), ...unschedulableFor(world, 'no-nodes')];
    for (const node of down) yield describeNode(world, node, blocked);
    const verdicts = down.length > 0 ? [] : blocked.flatMap(({ message }) => message ?? []);
    for (const message of [...world.matching(NODE_NOT_READY).map((each) => each.message), ...verdicts]) {
      const node = nodeOf(world, message, down);
      if (isJoining(world, world.node(node?.name))) continue;
      const isOfKubelet =
        message.source === 'text' && isDown(world.node(node?.name)) && !world.node(node?.name)?.statusMessages.length;
      if (isOfNode(world, message) && (isOfKubelet || isAllThatTells(world, message, node)))
        yield describeMessage(world, message, node, blocked);
    }
  },
};

/** A node's own status outranks any message about the node. */
function isAllThatTells(world: World, message: Message, node: ObjectRef | null): boolean {
  if (world.node(node?.name)?.conditions.Ready) return false;
  if (world.covers('Node') && (world.nodes.length > 0 || node)) return false;
  if (!node && world.nodes.some(isDown)) return false;
  const pod = world.pod(message.subject);
  if (world.isExcerpt) return !pod?.ready;
  // The controller marks the pods of a lost node as not ready, and their containers stay as they were.
  return !!pod && !pod.ready && pod.containers.every(({ ready, state }) => ready || !state);
}

function describe(
  world: World,
  node: ObjectRef | null,
  reasonText: string,
  blocked: readonly Unschedulable[],
): Omit<Detection, 'evidence'> {
  const [wording, why, title = 'Read the node’s conditions and its kubelet’s log'] =
    REASONS.find(([words]) => words.test(reasonText)) ?? [];
  const pods = podsOn(world, node);
  const affects = [...pods.map(({ ref }) => ref), ...podsKeptOff(blocked, node)];
  return {
    subject: node,
    severity: 'error',
    certainty: 'confirmed',
    brief: `${node?.name ?? 'a node'} is not ready`,
    summary: `${nodeWords(node)} is not ready${why ? `: ${why}` : ''}.`,
    affects,
    tier: wording === OF_NETWORK || affects.length === 0 ? 'node-secondary' : why ? 'node-failure' : 'workload',
    toSettle: why ? undefined : `See why: kubectl describe node${node ? ` ${node.name}` : 's'}`,
    fixes: [{ title }],
  };
}

function describeNode(world: World, node: NodeFacts, blocked: readonly Unschedulable[]): Detection {
  const { reason, message, isUnknown, path = [], updatedAt } = node.conditions.Ready ?? {};
  const reasonText = [reason, message].filter(Boolean).join(': ');
  const pods = podsOn(world, node.ref).filter(({ owner }) => owner?.kind !== 'DaemonSet');
  const isLeaving = node.deletedAt !== undefined || node.taints.some(({ key }) => LEAVING.test(key));
  return {
    ...describe(world, node.ref, reasonText, blocked),
    ...(isJoining(world, node) || (pods.length === 0 && isLeaving) ? { severity: 'info' } : {}),
    // The kubelet's log says more than a row of a table.
    certainty: reasonText ? 'confirmed' : 'likely',
    evidence: [
      fieldEvidence(node, path, `Ready is ${isUnknown ? 'Unknown' : 'False'}${reasonText && ` (${reasonText})`}`),
      ...(pods.length > 0 ? [{ text: `It has ${counted(pods.length, 'pod')} of those seen, DaemonSets aside` }] : []),
    ],
    since: updatedAt,
  };
}

function describeMessage(
  world: World,
  message: Message,
  node: ObjectRef | null,
  blocked: readonly Unschedulable[],
): Detection {
  const details = describe(world, node, message.text, blocked);
  return {
    ...details,
    // systemd reports the exit, and the kubelet the reason for it.
    certainty: /kubelet\.service|isn't running|no nodes available/.test(message.text) ? 'likely' : 'confirmed',
    affects: [...(details.affects ?? []), ...subjectPod(message)],
    output: message.section,
    evidence: [messageEvidence(message)],
    since: message.firstAt,
  };
}
