// The pods that have no node, each with the one thing that blocks it. Every rule about scheduling starts here.
import type { CauseId } from '../../model/cause';
import type { Detection, DetectionDetails } from '../../model/detection';
import type { Message, PodFacts } from '../../model/facts';
import { refKey, type ObjectRef } from '../../model/ref';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { isCurrentPod, isMakingRoom, latestMessages } from '../current';
import { messageEvidence } from '../evidence';
import { AUTOSCALER_REFUSAL, isJoining, NO_NEW_NODE, scaleUpFor } from '../new-nodes';
import { blockerAmong, blockerOnNodes, type Blocker } from './blocker';
import { isControlPlaneTaint } from './fit';
import { reasonsIn, VERDICT, type Obstacle, type Reason } from './reasons';

/** Each pod that is judged by itself is held against every node. */
const MAX_JUDGED_APART = 50;
const OF_KUBELET = /have enough resource|Predicate \w+ failed|devices unavailable|^OutOf/;

/** The causes that one more node would remove. */
export const LACKS_ROOM: readonly CauseId[] = [
  'schedule.insufficient-resources',
  'schedule.no-device',
  'schedule.anti-affinity',
  'schedule.host-port',
];

export interface Unschedulable extends Blocker {
  pod?: PodFacts;
  /** Absent where a text shows the pod and the nodes, and no event. */
  message?: Message;
  reasons: readonly Reason[];
  /** The pods and messages that are blocked alike, this one included. */
  alike: { pod?: PodFacts; message?: Message }[];
}

const allUnschedulable = onceForEachWorld(findUnschedulable);

/** One for all the pods of a revision that are blocked alike. */
export function unschedulableFor(world: World, ...obstacles: Obstacle[]): Unschedulable[] {
  return allUnschedulable(world).filter(({ obstacle }) => obstacles.includes(obstacle));
}

function findUnschedulable(world: World): Unschedulable[] {
  const groups = new Map<string, Unschedulable | undefined>();
  const add = (pod: PodFacts | undefined, message: Message | undefined): void => {
    const revision = pod && groupOf(world, pod);
    const key = `${revision ? refKey(revision) : groups.size} ${message?.text}`;
    if (!groups.has(key)) {
      const reasons = reasonsIn(message?.text ?? '');
      const blocker = message ? blockerAmong(world, pod, reasons) : unexplainedBlocker(world, pod);
      groups.set(key, blocker && { ...blocker, pod, message, reasons, alike: [] });
    }
    groups.get(key)?.alike.push({ pod, message });
  };
  const added = new Set<PodFacts | undefined>();
  for (const message of latestVerdicts(world)) {
    const pod = world.pod(message.subject);
    added.add(pod);
    if (!pod || (OF_KUBELET.test(message.text) ? pod.phase === 'Failed' : isWaiting(pod))) add(pod, message);
  }
  if (world.isExcerpt && world.nodes.length > 0) {
    for (const pod of world.pods)
      if (!added.has(pod) && isWaiting(pod) && isCurrentPod(world, pod) && !isUnseenByScheduler(world, pod))
        add(pod, undefined);
  }
  return [...groups.values()].flatMap((each) => each ?? []);
}

/** The pods of a DaemonSet each want their own node, and those of a StatefulSet their own volume. */
function groupOf(world: World, { ref, owner }: PodFacts): ObjectRef {
  const differ = owner?.kind === 'DaemonSet' || owner?.kind === 'StatefulSet';
  return !owner || (differ && world.podsOf(owner).length <= MAX_JUDGED_APART) ? ref : owner;
}

function latestVerdicts(world: World): Message[] {
  const all = world.matching(VERDICT).flatMap(({ message }) => (NO_NEW_NODE.test(message.text) ? [] : message));
  const own = all.filter(({ text }) => !AUTOSCALER_REFUSAL.test(text));
  const verdicts = new Set(own.length > 0 || !world.isExcerpt ? own : all);
  if (verdicts.size === 0) return [];
  // A container that logs a verdict speaks of another pod.
  const latest = latestMessages(world, (message) => verdicts.has(message) && !message.container);
  // Events without their object are of one pod.
  const newest = new Map<Message['section'], Message>();
  const isLoose = ({ subject, source }: Message): boolean => !subject && source === 'event';
  for (const message of latest.filter(isLoose))
    if ((message.lastAt ?? 0) >= (newest.get(message.section)?.lastAt ?? 0)) newest.set(message.section, message);
  return [...latest.filter((message) => !isLoose(message)), ...newest.values()];
}

export function isWaiting({ node, nominatedNode, phase = 'Pending', ips, containers, conditions }: PodFacts): boolean {
  const isPlaced = !!node || ips.length > 0 || conditions.PodScheduled?.holds || containers.some(({ state }) => state);
  return !isPlaced && !nominatedNode && phase === 'Pending';
}

/** It only reserves room, to be preempted when a real pod needs that. */
export function isPlaceholder({ placement, containers }: PodFacts): boolean {
  return (placement.priority ?? 0) < 0 && containers.every(({ image = '' }) => /\bpause\b/.test(image));
}

/** The whole pod is shown, and no scheduler has written to it. */
export function isUnseenByScheduler(world: World, pod: PodFacts): boolean {
  // Tolerations are the last thing that a description shows before the events.
  const isWhole = !world.isExcerpt || !!pod.uid || (!!pod.placement.tolerations && !!pod.containers[0]?.name);
  if (!isWhole || pod.phase !== 'Pending' || !isWaiting(pod) || pod.conditions.PodScheduled) return false;
  return !world.messagesAbout(pod).some(({ source }) => source === 'event');
}

function unexplainedBlocker(world: World, pod: PodFacts | undefined): Blocker | undefined {
  const blocker = blockerOnNodes(world, pod);
  // Without a phase it may be a manifest, or a running pod's fragment.
  const isWeak = !pod?.placement.tolerations || isControlPlaneTaint(blocker?.taint) || blocker?.obstacle === 'cordoned';
  if (isWeak && (pod?.phase !== 'Pending' || (!pod.placement.tolerations && !world.covers('Node')))) return undefined;
  return blocker && { ...blocker, isGuess: true };
}

/** One for each pod. The scheduler's words come first in the evidence. */
export function detectionsOf(unschedulable: Unschedulable, details: DetectionDetails): Detection[] {
  return unschedulable.alike.map(({ pod, message }) => ({
    subject: pod?.ref ?? message?.subject ?? null,
    output: message?.section,
    severity: 'error',
    certainty: unschedulable.isGuess ? 'likely' : 'confirmed',
    toSettle: unschedulable.isGuess
      ? 'Compare the pod’s spec and events with the nodes: kubectl describe nodes'
      : undefined,
    since: pod?.createdAt ?? message?.firstAt,
    ...details,
    evidence: [...(message ? [messageEvidence(message)] : []), ...(details.evidence ?? [])],
  }));
}

/** As `info` while a node is on its way, or, if that would help, while the workload makes room. */
export function unlessRelieved(
  world: World,
  { alike, pod, nodes }: Unschedulable,
  details: DetectionDetails,
  needsRoom = true,
): DetectionDetails {
  if (needsRoom && pod && isPlaceholder(pod))
    return { ...details, severity: 'info', brief: 'placeholder without room' };
  const scaleUps = alike
    .map((each) => each.pod?.ref ?? each.message?.subject)
    .map((ref) => ref && scaleUpFor(world, ref));
  // A node that comes for other pods helps one that lacks room, and seldom one that the nodes turn away.
  const mayHelp = needsRoom || nodes.some((node) => isJoining(world, node));
  const scaleUp =
    scaleUps.find((each) => each?.isAnnounced) ?? (mayHelp && scaleUps.every(Boolean) ? scaleUps[0] : undefined);
  if (!scaleUp && !(needsRoom && pod && isMakingRoom(world, pod.ref))) return details;
  const relief = scaleUp?.isAnnounced ? 'the autoscaler is adding one' : 'a new node may be on its way';
  return {
    ...details,
    severity: 'info',
    brief: `waiting for ${scaleUp ? 'a new node' : 'room'}`,
    summary: details.summary.replace(/\.$/, `; ${scaleUp ? relief : 'its workload will make room'}.`),
    evidence: [...(details.evidence ?? []), ...(scaleUp ? [scaleUp.evidence] : [])],
  };
}
