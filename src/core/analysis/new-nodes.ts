// Nodes that are on their way: those that are joining, and those that an autoscaler is adding.
import type { Message, NodeFacts, PodFacts } from '../model/facts';
import type { Evidence } from '../model/finding';
import type { ObjectRef } from '../model/ref';
import { messagePattern } from '../patterns/message-pattern';
import { duration } from '../util/format';
import { onceForEachWorld } from '../world/once';
import type { World } from '../world/world';
import { fieldEvidence, messageEvidence } from './evidence';

/** A new node is not ready until its runtime and its network plugin have started. */
const JOINING_SECONDS = 120;
const START_UP_TAINT = /not-ready|uninitialized|unregistered|network-unavailable/;
/** The kubelet tries a sandbox again after about 12 s. */
const SET_UP_SECONDS = 30;
/** An autoscaler that has not delivered in this time has failed. */
const SCALE_UP_SECONDS = 600;
/** For a pod that no event ties to the scale-up. */
const UNANNOUNCED_SECONDS = 180;
/** It speaks of nodes that do not exist yet. */
export const AUTOSCALER_REFUSAL = /trigger scale-up|can't be scheduled on|incompatible with |^Failed to schedule pod/;

/** An autoscaler cannot add a node, whatever the pod asks for. */
export const NO_NEW_NODE = messagePattern([
  [
    'cluster-autoscaler',
    /\d max node group size reached/,
    "pod didn't trigger scale-up: 2 max node group size reached",
  ],
  ['cluster-autoscaler', /max cluster [\w, ./]{1,60} limit reached/, '1 max cluster cpu, memory limit reached'],
  ['cluster-autoscaler', /[Mm]ax total nodes in cluster reached/, 'Max total nodes in cluster reached'],
  ['cluster-autoscaler', /in backoff after failed scale-up/, '1 in backoff after failed scale-up'],
  ['cluster-autoscaler', /\d not ready for scale-up/, '1 not ready for scale-up'],
  ['cluster-autoscaler', /Failed adding \d+ nodes to group/, 'Failed adding 2 nodes to group spot due to'],
  ['GKE', /associated with this pod failed/, 'Node scale up in zones a associated with this pod failed: GCE quota'],
  ['Karpenter', /instance types exceed limits for/, 'all available instance types exceed limits for nodepool'],
  ['Karpenter', /all requested instance types were unavailable/, 'all requested instance types were unavailable'],
  [
    'Karpenter',
    /or had a required offering/,
    'no instance type met the scheduling requirements or had a required offering',
  ],
  ['Karpenter', /no instance type has the required offering/, 'no instance type has the required offering'],
]);

export function isJoining(world: World, node: NodeFacts | undefined): boolean {
  const age = world.secondsSince(node?.createdAt) ?? Infinity;
  if (!node || age >= JOINING_SECONDS) return false;
  if (node.conditions.Ready?.holds && !node.taints.some(({ key }) => START_UP_TAINT.test(key))) return false;
  // Whoever pastes a new cluster in which no node is ready wants to know why.
  return !world.isExcerpt || age < SET_UP_SECONDS || world.nodes.some(({ conditions }) => conditions.Ready?.holds);
}

/** The kubelet's first tries at a sandbox or a mount may fail: on a new node, plugins start alongside the first pods. */
export function isSettingUp(world: World, pod: PodFacts): boolean {
  const { conditions, createdAt, node } = pod;
  const tries = world.messagesAbout(pod).filter(({ reason }) => reason === 'FailedCreatePodSandBox');
  // A text will not show the next try, so two that failed are enough.
  if (!world.hasClock && tries.reduce((sum, { count = 1 }) => sum + count, 0) > 1) return false;
  // The age that a text gives is the pod's.
  const placedAt = !world.hasClock ? undefined : conditions.PodScheduled?.updatedAt;
  return (world.secondsSince(placedAt ?? createdAt) ?? Infinity) < SET_UP_SECONDS || isJoining(world, world.node(node));
}

export interface ScaleUp {
  evidence: Evidence;
  /** An autoscaler has said that it is for this pod. */
  isAnnounced: boolean;
}

/** What shows that a node may be coming for a pod that has none. */
export function scaleUpFor(world: World, ref: ObjectRef): ScaleUp | undefined {
  const pod = world.pod(ref);
  const [last] = world
    .messagesAbout(pod ?? { ref })
    .filter((message) => isAnnouncement(message) || isRefusal(message))
    .sort((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0) || Number(isRefusal(a)) - Number(isRefusal(b)));
  if (last) return isUnderWay(world, last) ? { evidence: messageEvidence(last), isAnnounced: true } : undefined;
  const evidence = (world.secondsSince(pod?.createdAt) ?? Infinity) < UNANNOUNCED_SECONDS && signOfScaleUp(world);
  return evidence ? { evidence, isAnnounced: false } : undefined;
}

/** Karpenter drops most of its announcements in a burst, and none of its refusals. */
const signOfScaleUp = onceForEachWorld((world): Evidence | false => {
  const announcement = world.messages.find((message) => isUnderWay(world, message));
  if (announcement) return messageEvidence(announcement);
  const joining = world.nodes.find((node) => isJoining(world, node));
  if (joining) {
    const age = duration(world.secondsSince(joining.createdAt) ?? 0);
    return fieldEvidence(joining, ['metadata', 'creationTimestamp'], `Node ${joining.ref.name} joined ${age} ago`);
  }
  const launched = world.nodes.find(({ labels }) => labels?.['karpenter.sh/nodepool']);
  return !!launched && fieldEvidence(launched, ['metadata', 'labels'], 'Karpenter adds nodes to this cluster');
});

function isAnnouncement({ reason, text }: Message): boolean {
  return reason === 'TriggeredScaleUp' || (reason === 'Nominated' && /schedule on|nodeclaim|machine/i.test(text));
}

function isRefusal({ reason, text }: Message): boolean {
  return reason === 'FailedScaleUp' || AUTOSCALER_REFUSAL.test(text) || NO_NEW_NODE.test(text);
}

function isUnderWay(world: World, message: Message): boolean {
  return isAnnouncement(message) && (world.secondsSince(message.firstAt) ?? 0) < SCALE_UP_SECONDS;
}
