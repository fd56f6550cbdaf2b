import type { RequestEvidence } from '../../model/detection';
import type { ContainerFacts, NodeFacts, PodFacts } from '../../model/facts';
import { parseMilli } from '../../util/quantity';
import type { World } from '../../world/world';
import { isCordonedFor, isSelected, nodeTerms, untolerated } from './fit';

/** Each costs a request, when only one namespace is watched. */
const MAX_NODES_ASKED_ABOUT = 8;

/** The nodes whose labels and taints let the pod on; all of them, if none seems to. */
export function openNodes(world: World, pod: PodFacts): readonly NodeFacts[] {
  const terms = nodeTerms(pod);
  const open = world.nodes.filter(
    (node) => isSelected(terms, node) && !isCordonedFor(pod, node) && untolerated(pod, node).length === 0,
  );
  return open.length > 0 ? open : world.nodes;
}

export function askForPods(world: World, request: RequestEvidence, pod: PodFacts, nodes: readonly NodeFacts[]): void {
  if (world.covers('Pod') || nodes.length > MAX_NODES_ASKED_ABOUT) return;
  for (const node of nodes) request({ type: 'node-pods', node: node.ref.name }, pod.ref);
}

/** What the scheduler reserves, in thousandths. The pod's own figure stands in for its containers'. */
export function requestOf(pod: PodFacts, resource: string, kind: 'requests' | 'limits' = 'requests'): number {
  if (resource === 'pods') return 1000;
  const amount = parseMilli(pod.resources[kind][resource]) ?? containersRequest(pod, resource, kind);
  return amount + (parseMilli(pod.resources.overhead[resource]) ?? 0);
}

/** Init containers run one at a time, beside the sidecars. */
function containersRequest(pod: PodFacts, resource: string, kind: 'requests' | 'limits'): number {
  const requests = (role: ContainerFacts['role']): number[] =>
    pod.containers
      .filter((each) => each.role === role)
      .map((each) => parseMilli(each[kind][resource] ?? each.limits[resource]) ?? 0);
  return sum(requests('sidecar')) + Math.max(sum(requests('app')), ...requests('init'));
}

export interface Room {
  node: NodeFacts;
  allocatable: number;
  /** Undefined when the node's pods are not all known. */
  free?: number;
  holders: readonly PodFacts[];
}

export function roomOn(world: World, node: NodeFacts, resource: string): Room {
  const allocatable = parseMilli(node.allocatable[resource]) ?? 0;
  const holders = world.allPodsOn(node.ref.name)?.filter(({ phase }) => phase !== 'Succeeded' && phase !== 'Failed');
  const free = holders && Math.max(0, allocatable - heldBy(holders, resource));
  return { node, allocatable, free, holders: holders ?? [] };
}

export function heldBy(pods: readonly PodFacts[], resource: string): number {
  return sum(pods.map((pod) => requestOf(pod, resource)));
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
