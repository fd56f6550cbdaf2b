import { fieldEvidence } from '../../analysis/evidence';
import { isControlPlane } from '../../analysis/scheduling/fit';
import {
  detectionsOf,
  unlessRelieved,
  unschedulableFor,
  type Unschedulable,
} from '../../analysis/scheduling/unschedulable';
import { nodeNames } from '../../fixes/template';
import type { DetectionDetails } from '../../model/detection';
import type { Rule } from '../rule';

export const cordoned: Rule = {
  cause: 'schedule.cordoned',
  about: {
    when: 'The nodes that the pod could use are cordoned. `info` while an autoscaler adds a node.',
    notFor: 'A cordoned control plane, when something else rules out the workers.',
  },
  explains: ['rollout.stalled'],
  detect: (world) =>
    unschedulableFor(world, 'cordoned').flatMap((each) =>
      detectionsOf(each, unlessRelieved(world, each, describe(each), false)),
    ),
};

function describe(unschedulable: Unschedulable): DetectionDetails {
  const workers = unschedulable.nodes.filter((node) => !isControlPlane(node));
  const nodes = workers.length > 0 ? workers : unschedulable.nodes;
  const [first] = nodes;
  const state = `${nodeNames(nodes)} ${nodes.length === 1 ? 'is' : 'are'} cordoned`;
  return {
    brief: nodes.length === 1 ? state : 'nodes are cordoned',
    summary: `Every node that the pod could use is cordoned${first ? `: ${nodeNames(nodes)}` : ''}.`,
    evidence: first ? [fieldEvidence(first, ['spec', 'unschedulable'], state)] : [],
    fixes: [
      {
        title: `Uncordon ${first?.ref.name ?? 'a node'}`,
        detail: 'Check first that nobody is draining it for maintenance.',
        actions: first && [{ type: 'uncordon', target: first.ref }],
      },
    ],
  };
}
