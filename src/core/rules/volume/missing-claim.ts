import { CLAIM, claimsOf } from '../../analysis/claims';
import { fieldEvidence } from '../../analysis/evidence';
import { detectionsOf, unschedulableFor, type Unschedulable } from '../../analysis/scheduling/unschedulable';
import { changed, editable, patchSpec } from '../../fixes/template';
import type { DetectionDetails, RequestEvidence } from '../../model/detection';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const NAMED = /persistentvolumeclaim \\?"([\w.-]{1,253})\\?" (not found|is being deleted)/;

export const missingClaim: Rule = {
  cause: 'volume.missing-claim',
  about: {
    when: 'A pod names a PersistentVolumeClaim that does not exist or is being deleted. Offers the nearest name.',
    notFor: 'A claim that exists and has no volume.',
  },
  explains: ['rollout.stalled'],
  detect: (world, request) =>
    unschedulableFor(world, 'missing-claim').flatMap((each) => {
      const details = describe(world, request, each);
      return details ? detectionsOf(each, details) : [];
    }),
};

function describe(
  world: World,
  request: RequestEvidence,
  { pod, message }: Unschedulable,
): DetectionDetails | undefined {
  const [, name = '', state] = NAMED.exec(message?.text ?? '') ?? [];
  const used = pod && claimsOf(world, request, pod).find(({ ref }) => ref.name === name);
  const isLeaving = state === 'is being deleted';
  // It was made after the scheduler last tried.
  if (used?.claim && !isLeaving) return undefined;
  const names = world.namesOf(CLAIM, pod?.ref.namespace);
  // The claims of a StatefulSet's pods differ by a digit, and none stands in for another.
  const nearest = isLeaving || pod?.owner?.kind === 'StatefulSet' ? undefined : nearestName(name, names);
  const changes = changed(world, pod, /claimName$/);
  const volumes = [
    { name: used?.reference.via.replace(/^volume /, ''), persistentVolumeClaim: { claimName: nearest } },
  ];
  return {
    variant: name,
    brief: `claim ${name} is ${isLeaving ? 'being deleted' : 'missing'}`,
    summary: `The pod needs PersistentVolumeClaim ${name}, which ${isLeaving ? 'is being deleted' : 'does not exist'}.`,
    evidence: [
      ...(pod && used
        ? [fieldEvidence(pod, used.reference.path, `Its ${used.reference.via} names claim ${name}`)]
        : []),
      ...(nearest ? [{ text: `The nearest claim that exists is ${nearest}` }] : []),
      ...changes.evidence,
    ],
    fixes: [
      ...changes.fixes,
      ...(nearest && used
        ? [
            {
              title: `Use claim ${nearest}`,
              rename: { from: name, to: nearest },
              actions: patchSpec(editable(world, pod), { volumes }),
            },
          ]
        : []),
      { title: isLeaving ? `Stop the pods that still use ${name}, then create it again` : `Create claim ${name}` },
    ],
  };
}
