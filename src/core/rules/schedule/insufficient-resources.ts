import { askForPods, heldBy, openNodes, requestOf, roomOn, type Room } from '../../analysis/scheduling/capacity';
import { holdersAmong } from '../../analysis/scheduling/holders';
import {
  detectionsOf,
  unlessRelieved,
  unschedulableFor,
  type Unschedulable,
} from '../../analysis/scheduling/unschedulable';
import { makeWay } from '../../fixes/make-way';
import { changed, editable } from '../../fixes/template';
import type { DetectionDetails, RequestEvidence } from '../../model/detection';
import type { PodFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { listed } from '../../util/format';
import { formatMilli, parseMilli } from '../../util/quantity';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const ROUND_AMOUNTS: Partial<Record<string, readonly string[]>> = {
  cpu: ['1', '500m', '250m', '100m'],
  memory: ['2Gi', '1Gi', '512Mi', '256Mi', '128Mi'],
};

/** The roomiest node, which still has too little. */
interface Shortage extends Room {
  resource: string;
  requested: number;
  /** By the old revision. */
  held: number;
}

export const insufficientResources: Rule = {
  cause: 'schedule.insufficient-resources',
  about: {
    when: 'No node that the pod may use has room. Gives the sums; `info` while an autoscaler adds a node for it, or the workload itself is making room. Also `info` for its first 3 minutes if no autoscaler has refused it and a node is joining, another pod’s scale-up is under way, or Karpenter runs the nodes.',
    notFor: 'Taints and selectors.',
  },
  explains: ['rollout.stalled'],
  detect: (world, request) =>
    unschedulableFor(world, 'resources').flatMap((each) =>
      detectionsOf(each, unlessRelieved(world, each, describe(world, request, each))),
    ),
};

function describe(world: World, request: RequestEvidence, { pod, reasons }: Unschedulable): DetectionDetails {
  const resources = [...new Set(reasons.flatMap(({ resource }) => resource ?? []))];
  const shortages = pod ? resources.flatMap((resource) => shortageOf(world, request, pod, resource) ?? []) : [];
  const changes = changed(world, pod, / (?:request|limit)$|^nodeSelector|^affinity/);
  const wanted = listed(resources.map((resource) => amountWanted(pod, resource)));
  const holders = holdersAmong(world, pod);
  const isOwnDoing = holders.old.length === 0 || (shortages.length > 0 && shortages.every(isHeldByOld));
  return {
    brief: `no node has ${wanted}`,
    summary: `No node that the pod may use has ${wanted} free.`,
    evidence: [...shortages.flatMap((each) => arithmetic(pod, each)), ...changes.evidence],
    fixes: [
      ...changes.fixes,
      ...(isOwnDoing ? makeWay(world, pod, holders) : []),
      ...(shortages.length === resources.length ? lower(world, pod, shortages) : []),
      { title: 'Lower the request, or add a node' },
    ],
  };
}

function amountWanted(pod: PodFacts | undefined, resource: string): string {
  if (resource === 'pods' || resource === 'volume') return `a ${resource === 'pods' ? 'pod' : 'volume'} slot`;
  const requested = pod && requestOf(pod, resource);
  return requested ? `${formatMilli(resource, requested)} ${resource}` : `enough ${resource}`;
}

function shortageOf(world: World, request: RequestEvidence, pod: PodFacts, resource: string): Shortage | undefined {
  const requested = requestOf(pod, resource);
  const nodes = openNodes(world, pod);
  askForPods(world, request, pod, nodes);
  // A table of nodes does not give their sizes.
  const rooms = nodes
    .filter(({ allocatable }) => Object.keys(allocatable).length > 0)
    .map((node) => roomOn(world, node, resource));
  const [best] = rooms.sort((a, b) => (b.free ?? b.allocatable) - (a.free ?? a.allocatable));
  // A node with enough is one that something else rules out, and its figures would mislead.
  if (!best || (best.free ?? best.allocatable) >= requested) return undefined;
  return { ...best, resource, requested, held: heldBy(holdersAmong(world, pod, best.holders).old, resource) };
}

function isHeldByOld({ free, held, requested }: Shortage): boolean {
  return free !== undefined && free + held >= requested;
}

function arithmetic(pod: PodFacts | undefined, shortage: Shortage): Evidence[] {
  const { resource, node, free, allocatable, held } = shortage;
  const amount = (milli: number): string => formatMilli(resource, milli);
  const needs = `Needs ${amountWanted(pod, resource)}`;
  const { name } = node.ref;
  if (free === undefined) return [{ text: `${needs}; the largest node, ${name}, has ${amount(allocatable)} in all` }];
  const sums = [{ text: `${needs}; the roomiest node, ${name}, has ${amount(free)} of ${amount(allocatable)} free` }];
  return isHeldByOld(shortage)
    ? [...sums, { text: `The old revision holds ${amount(held)} there, and is kept until a new pod is ready` }]
    : sums;
}

/** For a request that no node could ever meet. */
function lower(world: World, pod: PodFacts | undefined, shortages: readonly Shortage[]): Fix[] {
  const workload = editable(world, pod);
  const asking = pod?.containers.filter(({ requests }) => shortages.some(({ resource }) => requests[resource]));
  const [container, another] = asking ?? [];
  if (!workload || !container || another || shortages.some(({ resource }) => pod?.resources.requests[resource]))
    return [];
  const requests = shortages.flatMap(({ resource, requested, allocatable, free = 0 }) => {
    // One pod more is needed during a rollout.
    const amount = amountThatFits(resource, container.requests[resource] ?? '', free / (workload.desired + 1));
    return requested > allocatable && amount ? [[resource, amount] as const] : [];
  });
  if (requests.length < shortages.length) return [];
  const amounts = Object.fromEntries(requests);
  return [
    {
      title: `Request ${listed(requests.map((pair) => pair.join('=')))}, which fits`,
      detail: 'Check that it is enough for the program.',
      actions: [{ type: 'setResources', target: workload.ref, container: container.name, field: 'requests', amounts }],
    },
  ];
}

/** The unit is often a slip: `500` for `500m`, `512Gi` for `512Mi`. Failing that, a round figure. */
function amountThatFits(resource: string, written: string, room: number): string | undefined {
  const meant = resource === 'cpu' ? written.replace(/^\d{3}$/, '$&m') : written.replace(/^(\d{3,})G/, '$1M');
  return [meant, ...(ROUND_AMOUNTS[resource] ?? [])].find((amount) => (parseMilli(amount) ?? Infinity) <= room);
}
