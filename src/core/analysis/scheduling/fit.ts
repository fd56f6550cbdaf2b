// The scheduler's first checks, done again on the nodes' own labels and taints.
import type { V1NodeSelector } from '@kubernetes/client-node';
import type { Labels, NodeFacts, PodFacts, Taint } from '../../model/facts';
import { meets, pairsOf, requirementOf, type Requirement } from '../../model/label-selector';
import { fieldsOf, itemsOf, type Wire } from '../../model/wire';
import { scalarOf } from '../../util/json';

const CONTROL_PLANE = /^node-role\.kubernetes\.io\/(?:master|control-?plane|etcd)$|^CriticalAddonsOnly$/;
const NODE_FAULT = /^node\.(?:alpha\.)?kubernetes\.io\/(not-?ready|unreachable|\w+-pressure|out-of-disk|network-un)/i;
const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };
const NOT_READY: Taint = { key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' };

export function isControlPlaneTaint(taint: Taint | undefined): boolean {
  return CONTROL_PLANE.test(taint?.key ?? '');
}

export function isControlPlane({ labels, taints, ref }: NodeFacts): boolean {
  const keys = [...Object.keys(labels ?? {}), ...taints.map(({ key }) => key)];
  // A table's row has no labels, and only the name to go by.
  const role = labels ? labels['kubernetes.io/role'] : ref.name;
  return /master|control-?plane/.test(role ?? '') || keys.some((key) => CONTROL_PLANE.test(key));
}

/** The fault of its node that a taint stands for. */
export function faultBehind(taint: Taint | undefined): 'not-ready' | 'pressure' | 'network' | undefined {
  const word = NODE_FAULT.exec(taint?.key ?? '')?.[1];
  if (!word) return undefined;
  return /pressure|disk/.test(word) ? 'pressure' : word.startsWith('network') ? 'network' : 'not-ready';
}

export function taintText({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}`;
}

export function isCordonedFor(pod: PodFacts | undefined, node: NodeFacts): boolean {
  return (node.cordoned || node.taints.some(({ key }) => key === CORDON.key)) && !tolerates(pod, CORDON);
}

export function untolerated(pod: PodFacts | undefined, node: NodeFacts): Taint[] {
  // A table of nodes shows no taints.
  const taints = node.taints.length === 0 && node.conditions.Ready?.holds === false ? [NOT_READY] : node.taints;
  return taints.filter(
    (taint) => taint.effect !== 'PreferNoSchedule' && taint.key !== CORDON.key && !tolerates(pod, taint),
  );
}

function tolerates(pod: PodFacts | undefined, taint: Taint): boolean {
  return itemsOf(pod?.placement.tolerations).some(
    ({ key, operator, value, effect }) =>
      (!effect || effect === taint.effect) &&
      (!key || key === taint.key) &&
      (operator === 'Exists' || (scalarOf(value) ?? '') === (taint.value ?? '')),
  );
}

/** A node must meet all the requirements of one of these lists. */
export function nodeTerms(pod: PodFacts | undefined): Requirement[][] {
  const selector = pairsOf(pod?.placement.nodeSelector).map((each) => ({ ...each, isSelector: true }));
  const { requiredDuringSchedulingIgnoredDuringExecution: required } = fieldsOf(
    fieldsOf(pod?.placement.affinity).nodeAffinity,
  );
  const terms = termsOf(required);
  return terms.length > 0 ? terms.map((term) => [...selector, ...term]) : [selector];
}

export function termsOf(nodeSelector: Wire<V1NodeSelector> | undefined): Requirement[][] {
  return itemsOf(fieldsOf(nodeSelector).nodeSelectorTerms).map(({ matchExpressions, matchFields }) =>
    [...itemsOf(matchExpressions), ...itemsOf(matchFields)].map(requirementOf),
  );
}

const knownLabels = new WeakMap<NodeFacts, Labels>();

/** With the one field that a node affinity can match. */
export function labelsOfNode(node: NodeFacts): Labels {
  const labels = knownLabels.get(node) ?? { ...node.labels, 'metadata.name': node.ref.name };
  knownLabels.set(node, labels);
  return labels;
}

/** True where the node's labels are not known. */
export function isSelected(terms: readonly Requirement[][], node: NodeFacts): boolean {
  const labels = labelsOfNode(node);
  return !node.labels || terms.some((term) => term.every((each) => meets(labels, each)));
}
