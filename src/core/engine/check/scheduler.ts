// The scheduler's filters, on pods that do not exist yet. What is not known leaves room, so it raises no alarm.
import { requestOf } from '../../analysis/scheduling/capacity';
import { isCordonedFor, isSelected, nodeTerms, untolerated } from '../../analysis/scheduling/fit';
import type { NodeFacts, PodFacts } from '../../model/facts';
import { matchesSelector } from '../../model/label-selector';
import { fieldsOf, itemsOf } from '../../model/wire';
import { append } from '../../util/collections';
import { listOf, stringOf, stringsOf } from '../../util/json';
import { parseMilli } from '../../util/quantity';

export class Scheduler {
  private readonly byNode = new Map<string | undefined, PodFacts[]>();
  private readonly requests = new WeakMap<object, Map<string, number>>();

  constructor(
    readonly nodes: readonly NodeFacts[],
    pods: readonly PodFacts[],
  ) {
    for (const pod of pods) this.add(pod);
  }

  get pods(): PodFacts[] {
    return [...this.byNode.values()].flat();
  }

  add(pod: PodFacts): void {
    append(this.byNode, pod.node, pod);
  }

  remove(pod: PodFacts): void {
    this.byNode.set(pod.node, this.byNode.get(pod.node)?.filter((each) => each !== pod) ?? []);
  }

  /** The emptiest node that takes it, or else the scheduler's verdict. */
  place(pod: PodFacts, nodes = this.nodes): { node?: string; verdict?: string } {
    const taken = this.takenDomains(pod);
    const counts = new Map<string, number>();
    let best: { node: string; load: number } | undefined;
    for (const node of nodes) {
      // It would preempt those of a lower priority.
      const { priority = 0 } = pod.placement;
      const holders =
        this.byNode.get(node.ref.name)?.filter((each) => (each.placement.priority ?? Infinity) >= priority) ?? [];
      const shares = [...this.requestsOf(pod)].map(([resource, amount]): [string, number] => {
        const held = holders.reduce((sum, each) => sum + (this.requestsOf(each).get(resource) ?? 0), 0);
        return [resource, (held + amount) / (parseMilli(node.allocatable[resource]) ?? 0)];
      });
      const lacking = Object.keys(node.allocatable).length > 0 ? shares.filter(([, share]) => share > 1) : [];
      const first = closedTo(pod, node) ?? portClash(pod, holders);
      const reasons = first
        ? [first]
        : lacking.length > 0
          ? lacking.map(([resource]) => (resource === 'pods' ? 'Too many pods' : `Insufficient ${resource}`))
          : topologyClash(pod, node, taken);
      for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
      const load = Math.max(...shares.map(([, share]) => share));
      if (reasons.length === 0 && (!best || load < best.load)) best = { node: node.ref.name, load };
    }
    const tally = [...counts].map(([reason, count]) => `${count} ${reason}`).join(', ');
    return best ?? { verdict: `0/${nodes.length} nodes are available: ${tally}.` };
  }

  /** Copies of a pod share their containers. */
  private requestsOf(pod: PodFacts): Map<string, number> {
    let amounts = this.requests.get(pod.containers);
    if (!amounts) {
      const names = [pod.resources, ...pod.containers].flatMap(({ requests, limits }) =>
        Object.keys({ ...requests, ...limits }),
      );
      const pairs = ['pods', ...names].map((resource): [string, number] => [resource, requestOf(pod, resource)]);
      this.requests.set(pod.containers, (amounts = new Map(pairs.filter(([, amount]) => amount > 0))));
    }
    return amounts;
  }

  /** `key=value` for each zone or node that has a pod which this one must keep away from. */
  private takenDomains(pod: PodFacts): Set<string> {
    const { podAntiAffinity } = fieldsOf(pod.placement.affinity);
    const taken = new Set<string>();
    for (const term of itemsOf(fieldsOf(podAntiAffinity).requiredDuringSchedulingIgnoredDuringExecution)) {
      const [key = '', named] = [stringOf(term.topologyKey), stringsOf(term.namespaces)];
      if (!term.labelSelector || listOf(term.mismatchLabelKeys).length > 0) continue;
      const repels = ({ ref, labels = {}, revisionHash }: PodFacts): boolean =>
        (named.length > 0 ? named.includes(ref.namespace ?? '') : ref.namespace === pod.ref.namespace) &&
        matchesSelector(term.labelSelector, labels) &&
        stringsOf(term.matchLabelKeys).every((label) =>
          label.endsWith('-hash') ? revisionHash === pod.revisionHash : labels[label] === pod.labels?.[label],
        );
      for (const { ref, labels } of this.nodes)
        if (labels?.[key] !== undefined && this.byNode.get(ref.name)?.some(repels)) taken.add(`${key}=${labels[key]}`);
    }
    return taken;
  }
}

/** By its labels and taints, whatever runs on it. */
export function closedTo(pod: PodFacts, node: NodeFacts): string | undefined {
  if (isCordonedFor(pod, node)) return 'node(s) were unschedulable';
  const [taint] = untolerated(pod, node);
  if (taint) return `node(s) had untolerated taint {${taint.key}: ${taint.value ?? ''}}`;
  return isSelected(nodeTerms(pod), node) ? undefined : "node(s) didn't match Pod's node affinity/selector";
}

export function hostPortsOf({ containers, hostNetwork }: PodFacts): string[] {
  return containers.flatMap(({ ports, role }) =>
    ports.flatMap(({ hostPort, port, protocol }) =>
      role !== 'init' && (hostPort || hostNetwork) ? `${hostPort || port}/${protocol}` : [],
    ),
  );
}

function portClash(pod: PodFacts, holders: readonly PodFacts[]): string | undefined {
  const wanted = hostPortsOf(pod);
  const isTaken = wanted.length > 0 && holders.some((each) => hostPortsOf(each).some((port) => wanted.includes(port)));
  return isTaken ? "node(s) didn't have free ports for the requested pod ports" : undefined;
}

function topologyClash(pod: PodFacts, { labels = {} }: NodeFacts, taken: ReadonlySet<string>): string[] {
  const isUnlabelled = itemsOf(pod.placement.topologySpreadConstraints).some(
    ({ topologyKey, whenUnsatisfiable }) =>
      whenUnsatisfiable === 'DoNotSchedule' && labels[stringOf(topologyKey) ?? ''] === undefined,
  );
  if (isUnlabelled) return ["node(s) didn't match pod topology spread constraints (missing required label)"];
  const isTaken = taken.size > 0 && Object.entries(labels).some((pair) => taken.has(pair.join('=')));
  return isTaken ? ["node(s) didn't match pod anti-affinity rules"] : [];
}
