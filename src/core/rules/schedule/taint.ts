import { fieldEvidence } from '../../analysis/evidence';
import { faultBehind, taintText, untolerated } from '../../analysis/scheduling/fit';
import {
  detectionsOf,
  unlessRelieved,
  unschedulableFor,
  type Unschedulable,
} from '../../analysis/scheduling/unschedulable';
import { changed, editable, nodeNames, patchSpec, wholeSpec } from '../../fixes/template';
import type { DetectionDetails } from '../../model/detection';
import type { Taint } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { itemsOf } from '../../model/wire';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** Taints that a controller takes off by itself. Removing or tolerating one hides its fault. */
const MANAGED: readonly [RegExp, string][] = [
  [/cloudprovider.*uninitialized/, 'Start or fix the cloud controller manager, which removes this taint'],
  [/network-unavailable|agent-not-ready/, 'Fix the node’s network plugin or agent, which removes this taint'],
  [/ToBeDeleted|karpenter\.sh\/disrupt/, 'Add a node: the autoscaler is removing this one'],
];

export const taint: Rule = {
  cause: 'schedule.taint',
  about: {
    when: 'The nodes that the pod could use have a taint that it does not tolerate. A taint that stands for a fault of its node is an effect of that fault.',
    notFor:
      'A control-plane taint, when something else rules out the workers, even a reason that no rule knows; the fault of a node that would refuse the pod anyway.',
  },
  explains: ['rollout.stalled'],
  detect: (world) =>
    unschedulableFor(world, 'taint').flatMap((each) =>
      detectionsOf(each, unlessRelieved(world, each, describe(world, each), false)),
    ),
};

function describe(world: World, unschedulable: Unschedulable): DetectionDetails {
  const { pod, nodes, taint: blocking } = unschedulable;
  const [first] = nodes;
  const changes = changed(world, pod, /^(?:tolerations|nodeSelector|affinity\.nodeAffinity)/);
  const text = blocking && taintText(blocking);
  const near = itemsOf(pod?.placement.tolerations).find(({ key }) => key === blocking?.key);
  const has = `${nodeNames(nodes)} ${nodes.length === 1 ? 'has' : 'have'} the taint ${text}`;
  return {
    brief: blocking ? `taint ${blocking.key.replace(/^.*\//, '')} not tolerated` : 'a taint is not tolerated',
    summary: `The pod does not tolerate ${text ? `the taint ${text}` : 'a taint'} of the nodes that it could use.`,
    evidence: [
      ...(first ? [fieldEvidence(first, ['spec', 'taints'], has)] : []),
      ...(pod && near && !faultBehind(blocking)
        ? [fieldEvidence(pod, ['spec', 'tolerations'], `It tolerates only ${JSON.stringify(near)}`)]
        : []),
      ...changes.evidence,
    ],
    ...(blocking ? {} : { toSettle: 'This scheduler does not name the taint: kubectl describe nodes' }),
    reliesOn: faultBehind(blocking) ? nodes.map(({ ref }) => ref) : [],
    fixes: faultBehind(blocking)
      ? fixesFor(world, unschedulable)
      : [...changes.fixes, ...fixesFor(world, unschedulable)],
  };
}

function fixesFor(world: World, { pod, nodes: [node], taint: blocking }: Unschedulable): Fix[] {
  const managed = MANAGED.find(([key]) => key.test(blocking?.key ?? ''))?.[1];
  if (managed || faultBehind(blocking)) return [{ title: managed ?? 'Fix the node. The taint then goes by itself' }];
  const taints = node && pod ? untolerated(pod, node) : blocking ? [blocking] : [];
  const workload = taints.length > 0 ? editable(world, pod) : undefined;
  // A patch replaces the whole list.
  const template = wholeSpec(workload);
  const tolerations = [...itemsOf(template?.tolerations), ...taints.map(tolerationOf)];
  return [
    {
      title: 'Tolerate the taint, if the pod belongs on those nodes',
      actions: template && patchSpec(workload, { tolerations }),
    },
    {
      title: `Remove the taint from ${node?.ref.name ?? 'a node'}`,
      detail: 'Any pod may then be placed there.',
      actions: node && taints.length > 0 ? [{ type: 'untaint', target: node.ref, taints }] : undefined,
    },
  ];
}

function tolerationOf({ key, value, effect }: Taint): object {
  return { key, operator: value ? 'Equal' : 'Exists', value, effect: effect || undefined };
}
