import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import type { Message, NodeFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { isOfNode, keptOff, nodeOf, nodeWords, podsKeptOff, subjectPod } from './faults';
import { isOwnLimit, overOwnLimit } from './own-limit';

const UNDER_PRESSURE = messagePattern([
  ['kubelet', /The node was low on resource/, 'The node was low on resource: memory.'],
  ['kubelet', /The node had condition: \[/, 'The node had condition: [DiskPressure].'],
  ['kubelet', /node has conditions: \[/, 'Failed to admit pod till-0_shop - node has conditions: [DiskPressure]'],
  ['kubelet', /ttempting to reclaim/, 'Attempting to reclaim ephemeral-storage'],
  [
    'kubelet',
    /ailed to garbage collect required amount of images/,
    'Failed to garbage collect required amount of images.',
  ],
  ['kubelet', /must evict pod\(s\) to reclaim/, 'eviction manager: must evict pod(s) to reclaim memory'],
  ['kubelet', /kubelet has (?:disk pressure|insufficient (?:memory|PID))/, 'kubelet has disk pressure'],
  ['kubelet', /status is now: NodeHas(?:DiskPressure|Insufficient)/, 'Node node-a status is now: NodeHasDiskPressure'],
  [
    'Docker',
    /(?:pull|unpack|extract|register layer|\/var\/lib\/(?:containerd|docker|kubelet|containers)).{0,600}no space left on device/,
    'failed to register layer: write /app/till: no space left on device',
  ],
]);
const CONDITIONS = ['DiskPressure', 'MemoryPressure', 'PIDPressure', 'OutOfDisk'];
/** The kubelet keeps a condition for this long after the pressure has gone. */
const LINGERING_SECONDS = 300;

/** The wording, the resource, and the fix. */
const RESOURCES: readonly [RegExp, string, string][] = [
  [/inodes/i, 'inodes', 'Remove unused images and small files from the node'],
  [
    /disk|ephemeral|nodefs|imagefs|no space|amount of images/i,
    'disk space',
    'Free or add disk space on the node: unused images, logs, emptyDir volumes',
  ],
  [/memory/i, 'memory', 'Raise the memory requests of the node’s pods to what they use, or add a node'],
  [/\bpid/i, 'process ids', 'Find the pod that leaks processes, and set podPidsLimit'],
];

export const pressure: Rule = {
  cause: 'node.pressure',
  about: {
    when: 'A node is short of disk, memory or process ids, and evicts or refuses pods. One finding, with those pods as effects. A pod that is evicted for passing its own storage limit is reported on its workload.',
    notFor: 'Evicted pods that are left over from a shortage that has passed.',
  },
  explains: ['rollout.stalled', 'schedule.taint'],
  *detect(world) {
    const short = world.nodes.filter((node) => conditionOf(node));
    const blocked = keptOff(world, 'pressure');
    for (const node of short) {
      const type = conditionOf(node) ?? '';
      const { path = ['spec', 'taints'], updatedAt } = node.conditions[type] ?? {};
      const affects = podsKeptOff(blocked, node.ref);
      yield { ...describe(node.ref, type, fieldEvidence(node, path, `${type} is True`)), affects, since: updatedAt };
    }
    const verdicts = short.length > 0 ? [] : blocked.flatMap(({ message }) => message ?? []);
    const reports = [...world.matching(UNDER_PRESSURE).map(({ message }) => message), ...verdicts];
    for (const message of [...reports, ...bareEvictions(world, reports)]) {
      const node = nodeOf(world, message, short);
      if (!isOfNode(world, message) || !stillHolds(world, message, node)) continue;
      const pressureText = /\{node\.kubernetes\.io\/(\w+)-pressure/.exec(message.text)?.[1] ?? message.text;
      yield {
        ...describe(node, pressureText, messageEvidence(message)),
        ...(message.text === 'Evicted' ? { tier: 'node-secondary', toSettle: 'Describe the evicted pod.' } : {}),
        certainty: message.text === 'Evicted' ? 'possible' : short.length > 0 ? 'likely' : 'confirmed',
        affects: [...subjectPod(message), ...(verdicts.includes(message) ? podsKeptOff(blocked, node) : [])],
        output: message.section,
        since: message.firstAt,
      };
    }
    yield* overOwnLimit(world);
  },
};

function conditionOf(node: NodeFacts | undefined): string | undefined {
  // A description that is cut short shows the taint, and not the condition behind it.
  const isTainted = (type: string): boolean =>
    !!node?.taints.some(({ key }) => key.replace('-', '') === `node.kubernetes.io/${type.toLowerCase()}`);
  return CONDITIONS.find((type) => node?.conditions[type]?.holds ?? isTainted(type));
}

/** A table gives no reason. */
function bareEvictions(world: World, reports: readonly Message[]): Message[] {
  if (!world.isExcerpt || reports.length > 0 || isOwnLimit(world)) return [];
  return world.pods.flatMap(({ statusMessages }) => statusMessages.filter(({ text }) => text === 'Evicted'));
}

function stillHolds(world: World, message: Message, ref: ObjectRef | null): boolean {
  const node = world.node(ref?.name);
  if (conditionOf(node)) return true;
  const pod = world.pod(message.subject);
  const isPodStuck = !!pod && !world.podsOf(world.rolloutOf(pod.ref)).some(({ ready }) => ready);
  const isRecent = (world.ageOf(message) ?? Infinity) < LINGERING_SECONDS;
  if (world.hasClock) return isPodStuck && (isRecent || (!pod.owner && pod.phase === 'Failed') || (!node && !pod.node));
  const isShownWell = (node ? [node] : world.nodes).some(({ conditions }) => conditions.DiskPressure);
  return !isShownWell || message.source === 'text' || (isPodStuck && message.text !== 'Evicted');
}

function describe(node: ObjectRef | null, pressureText: string, proof: Evidence): Detection {
  // An eviction goes on to list each container's use of other things.
  const [, resource = 'a resource', title = 'Find what the node is short of: kubectl describe node'] =
    RESOURCES.find(([words]) => words.test(/low on resource: \[?(\S+)/.exec(pressureText)?.[1] ?? pressureText)) ?? [];
  return {
    subject: node,
    severity: 'error',
    certainty: 'confirmed',
    brief: `${node?.name ?? 'a node'} is low on ${resource}`,
    summary: `${nodeWords(node)} is low on ${resource}, so it evicts or refuses pods.`,
    evidence: [proof],
    fixes: [{ title }],
  };
}
