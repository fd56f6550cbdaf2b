import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence } from '../../analysis/evidence';
import { changed } from '../../fixes/template';
import type { Detection } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import { itemsOf } from '../../model/wire';
import { listed } from '../../util/format';
import { stringsOf } from '../../util/json';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** A controller that only edits the pod lifts its gate within seconds. */
const LIFT_SECONDS = 20;
const PATIENCE_SECONDS = 600;
const OF_QUEUE = /queue|kueue|volcano|yunikorn/i;

export const gated: Rule = {
  cause: 'schedule.gated',
  about: {
    when: `A scheduling gate has held a pod for ${LIFT_SECONDS} s. A queue’s gate is \`info\`. So is that of a Job or a lone pod, for 10 minutes.`,
  },
  explains: ['rollout.stalled'],
  detect: (world) => world.pods.flatMap((pod) => (pod.node || !isCurrentPod(world, pod) ? [] : describe(world, pod))),
};

function describe(world: World, pod: PodFacts): Detection[] {
  if (pod.conditions.PodScheduled?.reason !== 'SchedulingGated') return [];
  const age = world.secondsSince(pod.createdAt);
  if ((age ?? Infinity) < LIFT_SECONDS) return [];
  const names = stringsOf(itemsOf(pod.placement.schedulingGates).map(({ name }) => name));
  const gate = names.length > 0 ? `the scheduling gate ${listed(names)}` : 'a scheduling gate';
  const isQueued = names.length > 0 && names.every((name) => OF_QUEUE.test(name));
  const isServing = names.length > 0 && !!pod.owner && pod.owner.kind !== 'Job';
  const changes = changed(world, pod, /^schedulingGates/);
  return [
    {
      subject: pod.ref,
      severity: isQueued ? 'info' : isServing ? 'error' : (age ?? 0) > PATIENCE_SECONDS ? 'warning' : 'info',
      certainty: 'confirmed',
      brief: isQueued ? 'waiting in a queue' : 'held by a scheduling gate',
      summary: `The pod is kept from the scheduler by ${gate}.`,
      evidence: [
        fieldEvidence(pod, ['spec', 'schedulingGates'], `Pod ${pod.ref.name} is SchedulingGated`),
        ...changes.evidence,
      ],
      since: pod.createdAt,
      fixes: [...changes.fixes, { title: `Check the controller that should lift ${gate}, or remove the gate` }],
    },
  ];
}
