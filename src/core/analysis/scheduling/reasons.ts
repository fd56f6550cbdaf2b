// The scheduler's verdict, in its wordings since 1.6, as the reasons for which it ruled nodes out.
import type { Taint } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';

export const VERDICT = messagePattern([
  ['scheduler', /nodes are available/, '0/3 nodes are available: 3 Insufficient cpu.'],
  [
    'scheduler',
    /No nodes are available that match/,
    'No nodes are available that match all of the predicates: Insufficient cpu (3).',
  ],
  ['scheduler', /failed to fit in any node/, 'pod (till-0) failed to fit in any node'],
  [
    'scheduler',
    /node\(s\) (?:had|didn|did not|were|exceed|unavailable)/,
    '3 node(s) had untolerated taint {dedicated: batch}',
  ],
  ['scheduler', /\d Insufficient (?:cpu|memory|pods|ephemeral|[\w.]{1,60}\/)/, '3 Insufficient memory.'],
  [
    'scheduler',
    /has unbound (?:immediate )?PersistentVolumeClaims/,
    'pod has unbound immediate PersistentVolumeClaims',
  ],
  ['scheduler', /PersistentVolumeClaim is not bound/, 'PersistentVolumeClaim is not bound: "data"'],
  [
    'scheduler',
    /persistentvolumeclaim \\?"[\w.-]{1,253}\\?" (?:not found|is being deleted)/,
    'persistentvolumeclaim "data" not found',
  ],
  [
    'kubelet',
    /Node didn't have enough resource/,
    "Node didn't have enough resource: cpu, requested: 500, used: 1800, capacity: 2000",
  ],
  [
    'kubelet',
    /Predicate (?:NodeAffinity|MatchNodeSelector|NodePorts|PodFitsHostPorts) failed/,
    'Pod Predicate NodeAffinity failed',
  ],
  ['scheduler', /no nodes available to schedule pods/, 'no nodes available to schedule pods'],
  ['Karpenter', /incompatible with (?:nodepool|provisioner) /, 'incompatible with nodepool "default"'],
  [
    'kubelet',
    /number of devices unavailable for/,
    'requested number of devices unavailable for nvidia.com/gpu. Requested: 1, Available: 0',
  ],
  ['kubelet', /^OutOf(?:cpu|memory|pods)$/, 'OutOfcpu'],
]);

const WORDINGS = [
  ['missing-claim', /persistentvolumeclaim \\?"[\w.-]{1,253}\\?" (?:not found|is being deleted)/g],
  [
    'unbound-claim',
    /unbound (?:immediate )?PersistentVolumeClaims|PersistentVolumeClaim is not bound|find available persistent volumes|enough free storage|bound to non-existent p/g,
  ],
  ['claim-in-use', /ReadWriteOncePod|no available disk|NoDiskConflict/g],
  [
    'volume-zone',
    /volume node affinity conflict|match PersistentVolume.s node affinity|no available volume zone|NoVolumeZoneConflict/g,
  ],
  [
    'resources',
    /Insufficient ([\w./-]{0,100}\w)|Too many (pods)|exceed max (volume) count|(?:have enough resource:|devices unavailable for) ([\w./-]{0,100}\w)|^OutOf(\w{1,20})$|no instance type (?:satisfied|has enough) resources/g,
  ],
  ['device', /cannot allocate all claims|resourceclaim \S{1,260} not found|device class \S{1,260} does not exist/gi],
  ['host-port', /have free ports|PodFitsHostPorts|Predicate NodePorts/g],
  ['spread', /topology spread constraints/g],
  ['anti-affinity', /anti-affinity rules/g],
  ['pod-affinity', /pod affinity rules/g],
  ['either-affinity', /pod affinity\/anti-affinity|MatchInterPodAffinity/g],
  [
    'selector',
    /match (?:Pod.s )?node (?:selector|affinity)|MatchNodeSelector|Predicate NodeAffinity|incompatible requirements/g,
  ],
  ['cordoned', /were unschedulable|NodeUnschedulable/g],
  [
    'taint',
    /had (?:untolerated )?taint(?:s|\(s\))?(?: \{([^:{}]{1,320}): ?([^{}]{0,64})\})?|did not tolerate |PodToleratesNodeTaints|were not ready|NodeNotReady|had (?:disk|memory|pid) pressure|NodeUnder\w{3,6}Pressure|were out of disk|had unavailable network/g,
  ],
  ['no-nodes', /no nodes available to schedule pods/g],
] as const;

/** The pod or its volume names its node, and these are the others. */
const NOT_CONSIDERED =
  /didn.t satisfy plugin\(s\) \[(?:(?:NodeAffinity|NodeName|VolumeBinding) ?)+\]|filtered out by the prefilter|match the requested (?:node name|hostname)/;
const TALLY = /\b0\/(\d+) nodes are (?:available|unavailable): (.*)/;

/** `unknown` is a reason in none of these wordings. */
export type Obstacle = (typeof WORDINGS)[number][0] | 'unknown';

export interface Reason {
  obstacle: Obstacle;
  /** How many nodes it rules out. */
  nodes: number;
  resource?: string;
  /** Of an unknown reason, the scheduler's own. Empty where the text stops before it. */
  words?: string;
  /** The effect is not given. */
  taint?: Taint;
}

/** Before 1.13 a node's condition kept pods off by itself. Now a taint stands for it. */
const CONDITION_TAINTS: readonly [RegExp, string][] = [
  [/not ?ready/i, 'not-ready'],
  [/disk/i, 'disk-pressure'],
  [/memory/i, 'memory-pressure'],
  [/pid/i, 'pid-pressure'],
  [/network/i, 'network-unavailable'],
];

export function reasonsIn(text: string): Reason[] {
  const [verdict = ''] = text.split(/preemption:/);
  const reasons = [...knownReasons(verdict), ...unknownReasons(verdict)];
  // A node may lack several resources. A device is the obstacle only if every node that got so far lacks it.
  const weighed = reasons.reduce(
    (left, { obstacle, nodes }) => (obstacle === 'resources' ? left : left - nodes),
    Number(TALLY.exec(verdict)?.[1] ?? 0),
  );
  return reasons.map((each) =>
    each.resource?.includes('/') && each.nodes >= weighed ? { ...each, obstacle: 'device' } : each,
  );
}

/** What the known wordings leave of "0/N". A node may be counted under several reasons. */
function unknownReasons(verdict: string): Reason[] {
  const [, total, list = ''] = TALLY.exec(verdict) ?? [];
  if (!total) return [];
  const clauses = list
    .split(/, (?=\d+ )/)
    .map((words) => ({ words: words.replace(/\.(?: .*|"?\s*)$/, ''), nodes: parseInt(words) }));
  const unknown = clauses.filter(({ words }) => !NOT_CONSIDERED.test(words) && knownReasons(words).length === 0);
  // A reason with no count rules out every node.
  const missing = Number(total) - clauses.reduce((sum, { nodes }) => sum + (nodes || Infinity), 0);
  return [...unknown, ...(missing > 0 ? [{ words: '', nodes: missing }] : [])].map(({ words, nodes }) => ({
    obstacle: 'unknown',
    words,
    nodes: nodes || Number(total),
  }));
}

function knownReasons(verdict: string): Reason[] {
  return WORDINGS.flatMap(([obstacle, wording]) =>
    [...verdict.matchAll(wording)].map((match): Reason => {
      const before = verdict.slice(Math.max(0, match.index - 60), match.index);
      const after = verdict.slice(match.index + match[0].length);
      const nodes = Number(/^ \((\d+)\)/.exec(after)?.[1] ?? /(\d+) [^\d,:]*$/.exec(before)?.[1] ?? 1);
      if (obstacle === 'resources') return { obstacle, nodes, resource: match.slice(1).find(Boolean) ?? 'resources' };
      if (obstacle !== 'taint') return { obstacle, nodes };
      const condition = CONDITION_TAINTS.find(([words]) => words.test(match[0]))?.[1];
      const key = match[1] ?? (condition && `node.kubernetes.io/${condition}`);
      if (key === 'node.kubernetes.io/unschedulable') return { obstacle: 'cordoned', nodes };
      return { obstacle, nodes, taint: key ? { key, value: match[2]?.trim() || undefined, effect: '' } : undefined };
    }),
  );
}
