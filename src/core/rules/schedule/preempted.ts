import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { scaleUpFor } from '../../analysis/new-nodes';
import { isProse } from '../../analysis/prose';
import { isPlaceholder, isWaiting, LACKS_ROOM } from '../../analysis/scheduling/unschedulable';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import { ownerByName } from '../../model/names';
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import type { Match, World } from '../../world/world';
import type { Rule } from '../rule';

/** A replacement is made once the victim has ended. One that is made later has another reason. */
const REPLACED_MS = 120_000;
const RECENT_SECONDS = 600;
const PLACEHOLDER = /over-?provision|placeholder|balloon|headroom/;

const PREEMPTED = messagePattern([
  [
    'scheduler',
    /Preempted by (?:a pod|(?:pod )?(\S{1,320})) on node ([\w.-]{1,253})/,
    'Preempted by pod 6f1c on node w1',
  ],
  ['scheduler', /preempting to accommodate a higher priority pod/, 'preempting to accommodate a higher priority pod'],
  ['kubelet', /Preempted in order to admit critical pod/, 'Preempted in order to admit critical pod'],
]);

export const preempted: Rule = {
  cause: 'schedule.preempted',
  about: {
    when: 'A pod was evicted for one of a higher priority, which is named, and its replacement has no node. `info` for 10 minutes if it was replaced.',
    notFor: 'Placeholder pods, which exist to be preempted.',
  },
  explains: [...LACKS_ROOM, 'rollout.stalled'],
  detect: (world, request) =>
    world.matching(PREEMPTED).flatMap((each) => (isProse(each) ? [] : describe(world, request, each))),
};

function describe(world: World, request: RequestEvidence, { message, match: [, by, node] }: Match): Detection[] {
  const subject = message.subject ? workloadOf(world, message.subject) : null;
  const pods = subject ? world.podsOf(subject) : [];
  if (PLACEHOLDER.test(message.subject?.name ?? '') || pods.some(isPlaceholder)) return [];
  const isReplacement = ({ createdAt = 0 }: PodFacts): boolean =>
    !world.hasClock || Math.abs(createdAt - (message.lastAt ?? createdAt)) < REPLACED_MS;
  const waiting = pods.find((pod) => isCurrentPod(world, pod) && isWaiting(pod) && isReplacement(pod));
  const isStranded = !!waiting?.conditions.PodScheduled && !scaleUpFor(world, waiting.ref);
  if (!isStranded && world.hasClock && (world.ageOf(message) ?? 0) > RECENT_SECONDS) return [];
  if (isStranded && node && !world.covers('Pod')) request({ type: 'node-pods', node }, waiting.ref);
  const winner = by ? [...(world.allPodsOn(node ?? '') ?? []), ...world.pods].find(({ uid }) => uid === by) : undefined;
  const name = winner ? `${winner.ref.namespace}/${winner.ref.name}` : by;
  const priority = winner && `Pod ${name} has priority ${winner.placement.priority ?? 0}`;
  const isReplaced = world.hasClock ? subject?.kind !== 'Pod' : pods.some(({ ready }) => ready);
  return [
    {
      subject,
      output: message.section,
      severity: isStranded || !subject ? 'error' : isReplaced ? 'info' : 'warning',
      certainty: 'confirmed',
      brief: 'preempted',
      summary: `A pod was preempted by ${name ? `pod ${name}` : 'one of a higher priority'}${isStranded ? ', and its replacement has no node' : ''}.`,
      evidence: [
        messageEvidence(message),
        ...(winner && priority ? [fieldEvidence(winner, ['spec', 'priority'], priority)] : []),
      ],
      since: message.firstAt,
      fixes: [
        { title: 'Add room for both, or give this workload a higher priorityClassName' },
        { title: 'If the other pod can wait, set preemptionPolicy: Never in its PriorityClass' },
      ],
    },
  ];
}

/** The victim is soon gone, and then only its name leads to its owner. */
function workloadOf(world: World, ref: ObjectRef): ObjectRef {
  const owner = !world.object(ref) && ownerByName(ref, (each) => !!world.object(each));
  return owner ? workloadOf(world, owner) : world.rolloutOf(ref);
}
