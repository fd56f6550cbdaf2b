import { claimsOf, isPending } from '../../analysis/claims';
import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence } from '../../analysis/evidence';
import { isControlPlane } from '../../analysis/scheduling/fit';
import { isUnseenByScheduler } from '../../analysis/scheduling/unschedulable';
import { changed, editable, patchSpec } from '../../fixes/template';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import { stringOf } from '../../util/json';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const DEFAULT = 'default-scheduler';
/** A scheduler answers within a second, and a new leader takes over within 15. */
const SILENCE_SECONDS = 20;

export const noScheduler: Rule = {
  cause: 'schedule.no-scheduler',
  about: {
    when: `A pod has been Pending for ${SILENCE_SECONDS} s and no scheduler has spoken: it names a scheduler that is not running, or the default one is down.`,
    notFor: 'A pod that waits for its volume to be made.',
  },
  explains: ['rollout.stalled', 'schedule.no-scheduler'],
  followsOutage: true,
  *detect(world, request) {
    const silent: PodFacts[] = [];
    for (const pod of world.pods) {
      if (pod.node || !isCurrentPod(world, pod) || !hasWaited(world, pod)) continue;
      if (isUnseenByScheduler(world, pod) && !awaitsVolume(world, request, pod)) silent.push(pod);
    }
    if (silent.length === 0) return;
    const schedulers = world.pods.filter(({ ref }) => ref.name.startsWith('kube-scheduler-')).map(({ ref }) => ref);
    for (const pod of silent) yield { ...describeSilence(world, pod), reliesOn: isOfDefault(pod) ? schedulers : [] };
    if (schedulers.length === 0) yield* describeControlPlane(world, silent.filter(isOfDefault));
  },
};

function hasWaited(world: World, pod: PodFacts): boolean {
  // A dump of objects does not say when it was taken.
  if (!world.hasClock && pod.uid && !isOfDefault(pod)) return true;
  return (world.secondsSince(pod.createdAt) ?? Infinity) >= SILENCE_SECONDS;
}

/** The scheduler says nothing while a volume is made for the node that it chose. */
function awaitsVolume(world: World, request: RequestEvidence, pod: PodFacts): boolean {
  return isOfDefault(pod) && claimsOf(world, request, pod).some(({ claim }) => !claim || isPending(claim));
}

function isOfDefault(pod: PodFacts): boolean {
  return (stringOf(pod.placement.schedulerName) ?? DEFAULT) === DEFAULT;
}

function describeSilence(world: World, pod: PodFacts): Detection {
  const name = isOfDefault(pod) ? undefined : stringOf(pod.placement.schedulerName);
  const changes = changed(world, pod, /^schedulerName/);
  const actions = patchSpec(editable(world, pod), { schedulerName: DEFAULT });
  return {
    subject: pod.ref,
    severity: 'error',
    certainty: 'likely',
    brief: name ? `scheduler ${name} is silent` : 'no scheduler answers',
    summary: `${name ? `The scheduler that the pod names, ${name}, has not` : 'No scheduler has'} placed or refused the pod.`,
    evidence: [
      fieldEvidence(
        pod,
        ['status', 'phase'],
        `Pod ${pod.ref.name} is Pending, with no node and no word from a scheduler`,
      ),
      ...changes.evidence,
    ],
    toSettle: name
      ? `Check that a scheduler named ${name} runs.`
      : 'Check the pod’s schedulerName, and that kube-scheduler runs.',
    since: pod.createdAt,
    fixes: name
      ? [...changes.fixes, { title: 'Use the default scheduler', actions }, { title: `Start the scheduler ${name}` }]
      : [{ title: 'Start kube-scheduler, or read its log' }],
  };
}

/** Where there is one control-plane node, that is where the scheduler should be running. */
function describeControlPlane(world: World, pods: readonly PodFacts[]): Detection[] {
  const [node, another] = world.nodes.filter(isControlPlane);
  const [pod] = pods;
  if (!pod || !node || another) return [];
  const since = pod.createdAt ?? Infinity;
  const hasPlacedSince = world.pods.some((each) => each.node && (each.createdAt ?? 0) > since + SILENCE_SECONDS * 1000);
  if (hasPlacedSince) return [];
  return [
    {
      ...describeSilence(world, pod),
      subject: node.ref,
      affects: pods.map(({ ref }) => ref),
      brief: 'its scheduler is silent',
      summary: `The default scheduler, which should run on ${node.ref.name}, is not placing pods.`,
    },
  ];
}
