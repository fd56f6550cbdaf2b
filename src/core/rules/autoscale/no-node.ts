import { activeMatches } from '../../analysis/active-matches';
import { messageEvidence } from '../../analysis/evidence';
import { NO_NEW_NODE, scaleUpFor } from '../../analysis/new-nodes';
import { isPlaceholder, isWaiting, LACKS_ROOM, unschedulableFor } from '../../analysis/scheduling/unschedulable';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { sameRef } from '../../model/ref';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const AT_LIMIT = /max (?:node group size|cluster|total nodes)|exceed limits|limits have been exceeded/i;

const REASONS: readonly [pattern: RegExp, why: string, fix: string][] = [
  [/quota|VcpuLimit/i, 'the cloud’s quota is used up', 'Raise the quota that the message names'],
  [
    /capacity|out of resources|POOL_EXHAUSTED|offering/i,
    'no machine of the allowed types is on offer',
    'Allow more instance types, zones or capacity types',
  ],
  [/backoff|Failed adding|scale up/i, 'its last scale-up failed', 'Read the node group’s errors at the cloud provider'],
  [/node group size/, 'a node group is at its maximum size', 'Raise the node group’s maximum size'],
  [AT_LIMIT, 'its resource limits are reached', 'Raise the NodePool’s spec.limits, or the cluster autoscaler’s limits'],
  [/^/, 'no node pool is ready', 'Read the conditions of the node pools and their node classes'],
];

export const noNode: Rule = {
  cause: 'autoscale.no-node',
  about: {
    when: 'The cluster autoscaler or Karpenter will not add a node: a group is at its maximum, a limit or a quota is reached, the cloud has no capacity, or a scale-up failed.',
    notFor: 'A pod that no node group would fit, which the `schedule` causes name, or that has a node by now.',
  },
  explains: [...LACKS_ROOM, 'schedule.affinity', 'schedule.taint', 'rollout.stalled'],
  detect: (world) => activeMatches(world, NO_NEW_NODE).flatMap(({ message }) => describe(world, message)),
};

function describe(world: World, message: Message): Detection[] {
  const { subject = null, text } = message;
  const pod = world.pod(subject);
  if (!message.container && pod && (!isWaiting(pod) || isPlaceholder(pod))) return [];
  if (subject && scaleUpFor(world, subject)?.isAnnounced) return [];
  const [, why = '', title = ''] = REASONS.find(([pattern]) => pattern.test(text)) ?? [];
  const isAside = AT_LIMIT.test(text) && mayNotFit(world, message);
  return [
    {
      subject,
      output: message.section,
      severity: isAside ? 'warning' : 'error',
      tier: isAside ? 'secondary' : undefined,
      certainty: isAside ? 'likely' : 'confirmed',
      brief: `no new node: ${why}`,
      summary: `The autoscaler adds no node: ${why}.`,
      evidence: [messageEvidence(message)],
      since: message.firstAt,
      fixes: [{ title }],
    },
  ];
}

/** A full group is named whether or not the pod would fit it, so other signs that it would not come first. */
function mayNotFit(world: World, { subject }: Message): boolean {
  const isOfPod = (other?: Message): boolean => (subject ? sameRef(other?.subject, subject) : !other?.subject);
  const misplaced = unschedulableFor(world, 'selector', 'taint', 'missing-claim', 'unbound-claim');
  return (
    misplaced.some(({ alike }) => alike.some(({ message }) => isOfPod(message))) ||
    world.matching(NO_NEW_NODE).some(({ message }) => isOfPod(message) && /\d Insufficient /.test(message.text))
  );
}
