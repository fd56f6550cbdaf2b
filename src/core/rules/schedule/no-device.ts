import { fieldEvidence } from '../../analysis/evidence';
import { askForPods, openNodes, requestOf, roomOn } from '../../analysis/scheduling/capacity';
import {
  detectionsOf,
  unlessRelieved,
  unschedulableFor,
  type Unschedulable,
} from '../../analysis/scheduling/unschedulable';
import { changed } from '../../fixes/template';
import type { DetectionDetails, RequestEvidence } from '../../model/detection';
import { listed } from '../../util/format';
import { parseMilli } from '../../util/quantity';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const MAX_NAMED = 3;

const OF_CLAIM: DetectionDetails = {
  brief: 'its ResourceClaim is not allocated',
  summary: 'No device can be allocated for the pod’s ResourceClaim.',
  fixes: [
    {
      title: 'Check that the claim and its DeviceClass exist, and that the driver publishes a free device that matches',
      detail: 'kubectl get resourceclaims,deviceclasses,resourceslices',
    },
  ],
};

export const noDevice: Rule = {
  cause: 'schedule.no-device',
  about: {
    when: 'Every node that the pod may use lacks an extended resource, such as a GPU, or its ResourceClaim cannot be allocated. Says whether no node offers the resource, or which pods hold it. `info` while an autoscaler adds a node.',
    notFor: 'A node that has the device, and lacks CPU or memory.',
  },
  explains: ['rollout.stalled'],
  detect: (world, request) =>
    unschedulableFor(world, 'device').flatMap((each) =>
      detectionsOf(each, unlessRelieved(world, each, describe(world, request, each))),
    ),
};

function describe(world: World, request: RequestEvidence, { pod, reasons }: Unschedulable): DetectionDetails {
  const resource = reasons.find(({ obstacle }) => obstacle === 'device')?.resource;
  if (!resource) return OF_CLAIM;
  const nodes = pod ? openNodes(world, pod) : world.nodes;
  const offering = nodes.filter(({ allocatable }) => parseMilli(allocatable[resource]));
  if (pod) askForPods(world, request, pod, offering);
  const isAbsent = offering.length === 0 && nodes.some(({ allocatable }) => allocatable.cpu);
  const changes = changed(world, pod, / (?:request|limit)$/);
  const rooms = offering.slice(0, MAX_NAMED).map((node) => {
    const holders = (roomOn(world, node, resource).holders ?? []).filter((each) => requestOf(each, resource) > 0);
    const held =
      holders.length > 0 ? `, used by ${listed(holders.slice(0, MAX_NAMED).map(({ ref }) => ref.name))}` : '';
    return fieldEvidence(
      node,
      ['status', 'allocatable'],
      `Node ${node.ref.name} has ${node.allocatable[resource]}${held}`,
    );
  });
  return {
    brief: `no node has ${resource}${isAbsent ? '' : ' free'}`,
    summary: `No node that the pod may use ${isAbsent ? `offers ${resource}` : `has enough ${resource} free`}.`,
    evidence: [...rooms, ...changes.evidence],
    fixes: [
      ...changes.fixes,
      ...(offering.length > 0
        ? []
        : [{ title: `Check that the device plugin for ${resource} runs on the nodes that have it` }]),
      {
        title: isAbsent
          ? 'Correct the resource’s name, or add a node that has it'
          : 'Free a device, or add a node that has one',
      },
    ],
  };
}
