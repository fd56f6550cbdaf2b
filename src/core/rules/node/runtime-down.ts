import { messageEvidence } from '../../analysis/evidence';
import { isJoining } from '../../analysis/new-nodes';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { isDown, isOfNode, keptOff, NODE_EFFECTS, nodeOf, podsKeptOff, podsOn, subjectPod } from './faults';

const RUNTIME_DOWN = messagePattern([
  ['kubelet', /container runtime is (?:down|not running)/, 'container runtime is down'],
  [
    'kubelet',
    /PLEG is not healthy: pleg was last seen/,
    'PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s',
  ],
  ['kubelet', /Container runtime sanity check failed/, '"Container runtime sanity check failed"'],
  [
    'CRI',
    /unknown service runtime\.v1\w{0,8}\.(?:Runtime|Image)Service/,
    'code = Unimplemented desc = unknown service runtime.v1.RuntimeService',
  ],
  [
    'CRI',
    /dial unix:? \S{0,100}(?:containerd|crio|cri-dockerd|dockershim)\.sock: (?:connect|timeout)/,
    'dial unix /run/containerd/containerd.sock: connect: connection refused',
  ],
  [
    'Docker',
    /Cannot connect to the Docker daemon/,
    'Cannot connect to the Docker daemon at unix:///var/run/docker.sock.',
  ],
  ['kubelet', /GenericPLEG: Unable to retrieve pods/, '"GenericPLEG: Unable to retrieve pods"'],
  [
    'systemd',
    /(?:containerd|crio|cri-docker)\.service: (?:Main process exited|Failed with result)/,
    "containerd.service: Failed with result 'exit-code'.",
  ],
  ['systemd', /Failed to start containerd container runtime/, 'Failed to start containerd container runtime.'],
]);
/** Anyone may run Docker, and crictl tries each socket that it knows of. */
const ANYONES = /Docker daemon|dockershim\.sock/;
const OF_KUBELET = /kubelet|kuberuntime|remote_runtime|PLEG|sandbox/i;
/** A kubelet says these as it starts, before it has first asked. */
const STARTING =
  /last seen active 2562047h|^(?:.{0,80} )?I\d{4} .*skipping pod synchronization - \[container runtime is down/;
/** The kubelet takes this long to mark its node as not ready. */
const UNNOTICED_SECONDS = 45;

export const runtimeDown: Rule = {
  cause: 'node.runtime-down',
  about: {
    when: 'A node’s container runtime is down, does not answer (PLEG is not healthy) or does not serve CRI. One finding, with the node’s pods as effects.',
    notFor:
      'What a kubelet says while it starts; a container that cannot reach a Docker daemon; a node that is ready again.',
  },
  explains: [...NODE_EFFECTS, 'probe.liveness-kills', 'network.cni-not-ready'],
  replaces: ['node.not-ready'],
  *detect(world) {
    const down = world.nodes.filter(isDown);
    const reached = new Set<string | undefined>();
    for (const { message } of world.matching(RUNTIME_DOWN)) {
      const node = nodeOf(world, message, down);
      if (
        !isOfNode(world, message) ||
        isJoining(world, world.node(node?.name)) ||
        !isFailure(message, isDown(world.node(node?.name))) ||
        !stillHolds(world, message, node)
      )
        continue;
      const own = reached.has(node?.name) ? [] : podsOn(world, node).map(({ ref }) => ref);
      reached.add(node?.name);
      const affects = [...own, ...subjectPod(message), ...podsKeptOff(keptOff(world, 'not-ready'), node)];
      yield { ...describe(message, node), affects };
    }
  },
};

function isFailure({ text, source, program = '', count = 1 }: Message, isNodeDown: boolean): boolean {
  if (source !== 'text') return true;
  if (STARTING.test(text) && count < (isNodeDown ? 3 : 10)) return false;
  return !ANYONES.test(text) || OF_KUBELET.test(`${program} ${text}`);
}

function stillHolds(world: World, message: Message, node: ObjectRef | null): boolean {
  if (message.source === 'status' && message.subject?.kind === 'Node') return true;
  const ready = world.node(node?.name)?.conditions.Ready;
  const isRecent = (world.ageOf(message) ?? Infinity) < UNNOTICED_SECONDS;
  const pod = world.pod(message.subject);
  // A kubelet that is silent, or gives another reason, outranks an earlier event.
  if (ready?.holds === false)
    return !ready.reason || message.source === 'text' || RUNTIME_DOWN.test(ready.message ?? '');
  if (ready) return isRecent && !!pod && pod.ips.length === 0 && (message.lastAt ?? 0) > (ready.updatedAt ?? 0);
  if (world.hasClock) return !!pod && pod.ips.length === 0 && (world.ageOf(message) ?? 0) < 360;
  return message.source === 'text' || !world.covers('Node');
}

function describe(message: Message, node: ObjectRef | null): Detection {
  const { text, source } = message;
  const runtime = /containerd|crio|docker/i.exec(text)?.[0].toLowerCase();
  const lacksCri = text.includes('unknown service');
  const isSlow = text.includes('PLEG') && !text.includes('is down');
  const state = lacksCri ? 'does not serve the CRI version asked for' : isSlow ? 'does not answer in time' : 'is down';
  const title = lacksCri
    ? 'Take "cri" out of disabled_plugins in containerd’s config.toml, or upgrade the runtime'
    : `Restart ${runtime ?? 'the runtime'} on the node, and read its journal`;
  return {
    subject: node,
    output: message.section,
    severity: 'error',
    certainty: source === 'status' || !node ? 'confirmed' : 'likely',
    brief: `runtime ${isSlow ? 'hangs' : 'is down'}${node ? ` on ${node.name}` : ''}`,
    summary: `The container runtime of ${node ? `node ${node.name}` : 'a node'} ${state}.`,
    evidence: [messageEvidence(message)],
    tier: 'node-failure',
    since: message.firstAt,
    fixes: [{ title }],
  };
}
