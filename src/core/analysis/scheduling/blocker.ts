// Which of the scheduler's reasons blocks the nodes that the pod could otherwise use.
import type { NodeFacts, PodFacts, Taint } from '../../model/facts';
import type { World } from '../../world/world';
import {
  faultBehind,
  isControlPlane,
  isControlPlaneTaint,
  isCordonedFor,
  isSelected,
  nodeTerms,
  untolerated,
} from './fit';
import { holdersAmong } from './holders';
import type { Obstacle, Reason } from './reasons';

export interface Blocker {
  obstacle: Obstacle;
  taint?: Taint;
  /** The nodes that it rules out, where they are known. */
  nodes: readonly NodeFacts[];
  /** Another of the reasons could be the one that matters. */
  isGuess?: boolean;
}

/**
 * These are weighed only on nodes that passed the checks of taints and selectors, so they matter however small their
 * count. Those that keep replicas apart come last: they are meant to rule out some nodes.
 */
const LATE: readonly Obstacle[] = [
  'no-nodes',
  'missing-claim',
  'unbound-claim',
  'claim-in-use',
  'device',
  'resources',
  'volume-zone',
  'host-port',
  'pod-affinity',
  'anti-affinity',
  'spread',
  'either-affinity',
];
const KEEPS_APART = new Set<Obstacle>(['host-port', 'anti-affinity', 'spread', 'either-affinity']);

/** These concern the pod, and not some of the nodes. */
const OF_EVERY_NODE = new Set<Obstacle>(['no-nodes', 'missing-claim']);

export function blockerAmong(world: World, pod: PodFacts | undefined, reasons: readonly Reason[]): Blocker | undefined {
  const known = reasons.filter(({ obstacle }) => obstacle !== 'unknown');
  const unknown = reasons.filter(({ obstacle }) => obstacle === 'unknown');
  const blocker = knownBlocker(world, pod, known);
  if (unknown.length === 0 || (blocker && OF_EVERY_NODE.has(blocker.obstacle))) return blocker;
  const isLate = !!blocker && LATE.includes(blocker.obstacle);
  const worded = nodesOf(unknown.filter(({ words }) => words));
  // Schedulers 1.25 and 1.26 count only the node that a pod names.
  if (isLate && worded === 0) return blocker;
  const isBeside = isLate
    ? worded >= nodesOf(known.filter(({ obstacle }) => obstacle === blocker.obstacle))
    : worded > 0 || known.every((reason) => weightOf(pod, reason) < 2);
  return !blocker || isBeside ? { obstacle: 'unknown', nodes: [] } : { ...blocker, isGuess: true };
}

function nodesOf(reasons: readonly Reason[]): number {
  return reasons.reduce((sum, { nodes }) => sum + nodes, 0);
}

function knownBlocker(world: World, pod: PodFacts | undefined, reasons: readonly Reason[]): Blocker | undefined {
  const has = (obstacle: Obstacle): boolean => reasons.some((reason) => reason.obstacle === obstacle);
  const late = LATE.find(has);
  const down = reasons.find((reason) => faultBehind(reason.taint) && couldBeUsed(pod, fromReason(world, reason).nodes));
  // The nodes that are up have their replica, or lack the volume. The pod's place is on the one that is down.
  const hasReplicas = !pod || !world.covers('Pod', pod.ref.namespace) || holdersAmong(world, pod).peers.length > 0;
  if (down && late && (late === 'volume-zone' || (KEEPS_APART.has(late) && hasReplicas)))
    return { ...fromReason(world, down), isGuess: true };
  const cordoned = reasons.find(({ obstacle }) => obstacle === 'cordoned');
  const drained = cordoned && late === 'volume-zone' ? fromReason(world, cordoned) : undefined;
  if (drained && (drained.nodes.length === 0 || !drained.nodes.every(isControlPlane)))
    return { ...drained, isGuess: true };
  if (late === 'resources' && has('anti-affinity') && !hasReplicas) return { obstacle: 'anti-affinity', nodes: [] };
  if (late) return { obstacle: late, nodes: [] };
  const seen = blockerOnNodes(world, pod);
  // A description shows no affinity, so the nodes that it seems to allow may be ruled out.
  const isSelectorKnown = !has('selector') || nodeTerms(pod).some((term) => term.length > 0);
  if (seen && isSelectorKnown && (has(seen.obstacle) || seen.obstacle === 'selector')) return seen;
  const [first, second] = [...reasons].sort((a, b) => weightOf(pod, b) - weightOf(pod, a) || b.nodes - a.nodes);
  return first && { ...fromReason(world, first), isGuess: !!second && weightOf(pod, second) > 0 };
}

/** One of these nodes would take the pod once it is well again. True if none is known. */
function couldBeUsed(pod: PodFacts | undefined, nodes: readonly NodeFacts[]): boolean {
  const terms = nodeTerms(pod);
  return (
    nodes.length === 0 || nodes.some((node) => isSelected(terms, node) && untolerated(pod, node).every(faultBehind))
  );
}

function weightOf(pod: PodFacts | undefined, { obstacle, taint, nodes }: Reason): number {
  if (obstacle === 'selector') return 3;
  // One cordoned node is often the control plane.
  if (obstacle === 'cordoned') return nodes > 1 ? 2 : 1;
  const isAskedFor = nodeTerms(pod)
    .flat()
    .some(({ key, values }) => key === taint?.key || values.includes(taint?.value ?? '\0'));
  if (isAskedFor || faultBehind(taint)) return 4;
  return isControlPlaneTaint(taint) ? 0 : taint || nodes > 1 ? 2 : 0.5;
}

function fromReason(world: World, { obstacle, taint }: Reason): Blocker {
  const isOfIt = (node: NodeFacts): boolean =>
    obstacle === 'cordoned'
      ? isCordonedFor(undefined, node)
      : untolerated(undefined, node).some(({ key }) => key === taint?.key);
  const nodes = world.nodes.filter(isOfIt);
  return { obstacle, nodes, taint: nodes[0]?.taints.find(({ key }) => key === taint?.key) ?? taint };
}

/** Undefined if some known node would take the pod. */
export function blockerOnNodes(world: World, pod: PodFacts | undefined): Blocker | undefined {
  if (world.nodes.length === 0) return undefined;
  const terms = nodeTerms(pod);
  const selected = world.nodes.filter((node) => isSelected(terms, node));
  if (selected.length === 0) return world.covers('Node') ? { obstacle: 'selector', nodes: [] } : undefined;
  if (selected.some((node) => !isCordonedFor(pod, node) && untolerated(pod, node).length === 0)) return undefined;
  const workers = selected.filter((node) => !isControlPlane(node));
  const nodes = workers.length > 0 ? workers : selected;
  const cordoned = nodes.filter((node) => untolerated(pod, node).length === 0);
  const taintsByNode = nodes.map((node) => untolerated(pod, node));
  const taints = taintsByNode.flat();
  // A fault is beside the point on a node that would refuse the pod anyway, unless no node is well.
  const isAllFaulty = taintsByNode.every((own) => own.some(faultBehind));
  const fault = taintsByNode
    .filter((own) => isAllFaulty || own.every(faultBehind))
    .flat()
    .find(faultBehind);
  if (cordoned.length > 0 && (!fault || cordoned.length * 2 >= nodes.length))
    return { obstacle: 'cordoned', nodes: cordoned };
  const taint = fault ?? taints.find((each) => !isControlPlaneTaint(each) && !faultBehind(each)) ?? taints[0];
  return {
    obstacle: 'taint',
    taint,
    nodes: nodes.filter((node) => untolerated(pod, node).some(({ key }) => key === taint?.key)),
  };
}
