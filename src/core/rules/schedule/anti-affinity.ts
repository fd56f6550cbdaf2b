import type { V1PodAffinityTerm } from '@kubernetes/client-node';
import { fieldEvidence } from '../../analysis/evidence';
import { holderEvidence, holdersAmong, holderWords } from '../../analysis/scheduling/holders';
import {
  detectionsOf,
  unlessRelieved,
  unschedulableFor,
  type Unschedulable,
} from '../../analysis/scheduling/unschedulable';
import { patched } from '../../fixes/common';
import { makeWay } from '../../fixes/make-way';
import { changed, editable, patchSpec, wholeSpec } from '../../fixes/template';
import type { Action } from '../../model/action';
import type { DetectionDetails } from '../../model/detection';
import type { PodFacts, WorkloadFacts } from '../../model/facts';
import { matchesSelector, requirementsOf, requirementText } from '../../model/label-selector';
import { fieldsOf, itemsOf, type Wire } from '../../model/wire';
import { stringOf, stringsOf } from '../../util/json';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

export const antiAffinity: Rule = {
  cause: 'schedule.anti-affinity',
  about: {
    when: 'Pod anti-affinity or a topology spread constraint leaves no node. Says who holds the place, such as the old revision. `info` while the workload is making room.',
  },
  explains: ['rollout.stalled'],
  detect: (world) =>
    unschedulableFor(world, 'anti-affinity', 'either-affinity', 'spread').flatMap((each) => {
      const details = each.obstacle === 'spread' ? describeSpread(world, each) : describeRepulsion(world, each);
      return detectionsOf(each, unlessRelieved(world, each, details));
    }),
};

function termsOf(pod: PodFacts | undefined): Wire<V1PodAffinityTerm>[] {
  const { podAntiAffinity } = fieldsOf(pod?.placement.affinity);
  return itemsOf(fieldsOf(podAntiAffinity).requiredDuringSchedulingIgnoredDuringExecution);
}

function repels(pod: PodFacts, { ref, labels }: PodFacts): boolean {
  return termsOf(pod).some(({ labelSelector, namespaces, namespaceSelector }) => {
    const named = stringsOf(namespaces);
    const isInReach =
      !!namespaceSelector ||
      (named.length > 0 ? named.includes(ref.namespace ?? '') : ref.namespace === pod.ref.namespace);
    return isInReach && !!labels && matchesSelector(labelSelector, labels);
  });
}

function describeRepulsion(world: World, { pod }: Unschedulable): DetectionDetails {
  const [term] = termsOf(pod);
  // A description does not show the rule, so it cannot say whom the rule is against.
  const rivals = pod ? world.pods.filter((other) => repels(pod, other) || repels(other, pod)) : [];
  const holders = holdersAmong(world, pod, rivals);
  const holder = holderWords(world, holders);
  const changes = changed(world, pod, /^(?:affinity|nodeSelector)/);
  const selector = requirementsOf(term?.labelSelector).map(requirementText).join(', ');
  const rule = `It may not share a ${stringOf(term?.topologyKey)} with a pod that has ${selector}`;
  const spec = { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: null } } };
  return {
    brief: holders.old.length > 0 ? 'old revision holds its place' : 'anti-affinity leaves no node',
    summary: `Anti-affinity keeps the pod off every node that it could use${holder ? `: ${holder} holds the place` : ''}.`,
    evidence: [
      ...(pod && term ? [fieldEvidence(pod, ['spec', 'affinity'], rule)] : []),
      ...holderEvidence(holders, 'the place'),
      ...changes.evidence,
    ],
    fixes: [
      ...changes.fixes,
      ...makeWay(world, pod, holders),
      { title: 'Add a node, or make the anti-affinity preferred' },
      ...(term ? [{ title: 'Drop the required anti-affinity', actions: patchSpec(editable(world, pod), spec) }] : []),
    ],
  };
}

function describeSpread(world: World, { pod, message }: Unschedulable): DetectionDetails {
  const constraints = itemsOf(pod?.placement.topologySpreadConstraints);
  const keys = constraints.flatMap(({ topologyKey, whenUnsatisfiable }) =>
    whenUnsatisfiable === 'ScheduleAnyway' ? [] : (stringOf(topologyKey) ?? []),
  );
  const isLabelMissing = !!message?.text.includes('missing required label');
  const absent = keys.find((key) => isLabelMissing && world.nodes.every(({ labels }) => labels?.[key] === undefined));
  const changes = changed(world, pod, /^(?:topologySpreadConstraints|nodeSelector)/);
  const why = isLabelMissing ? `: nodes lack ${absent ? `the label ${absent}` : 'the label to spread by'}` : '';
  return {
    brief: 'topology spread leaves no node',
    summary: `No node meets the pod’s topology spread constraint${why}.`,
    evidence: changes.evidence,
    fixes: [
      ...changes.fixes,
      {
        title: 'Spread where possible, with whenUnsatisfiable: ScheduleAnyway',
        actions: softenSpread(editable(world, pod)),
      },
      { title: isLabelMissing ? 'Label the nodes' : 'Add a node where there are fewest pods' },
    ],
  };
}

/** The server refuses a soft constraint that has `minDomains`, and two soft ones with one key. */
function softenSpread(workload: WorkloadFacts | undefined): Action[] | undefined {
  const constraints = itemsOf(wholeSpec(workload)?.topologySpreadConstraints);
  if (!workload || constraints.every(({ whenUnsatisfiable }) => whenUnsatisfiable === 'ScheduleAnyway'))
    return undefined;
  const soft = new Map(
    constraints.map(({ minDomains: _minDomains, ...rest }) => [
      rest.topologyKey,
      { ...rest, whenUnsatisfiable: 'ScheduleAnyway' },
    ]),
  );
  return patched(
    workload.ref,
    { spec: { template: { spec: { topologySpreadConstraints: [...soft.values()] } } } },
    'merge',
  );
}
