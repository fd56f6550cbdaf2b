import { fieldEvidence } from '../../analysis/evidence';
import { changedField } from '../../analysis/rollouts/change-origin';
import { changeText, templateChanges } from '../../analysis/rollouts/changes';
import type { Detection } from '../../model/detection';
import type { WorkloadFacts } from '../../model/facts';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const MAX_CHANGES = 3;

export const paused: Rule = {
  cause: 'rollout.paused',
  about: {
    when: 'A Deployment is paused while a change waits, or part of the way through one.',
    notFor: 'A paused Deployment whose pods are all up to date; a suspended Job or CronJob.',
  },
  explains: ['rollout.stalled'],
  tier: 'paused',
  detect: (world) =>
    world.workloads.filter((each) => holdsAChange(world, each)).map((each) => describePause(world, each)),
};

function holdsAChange(world: World, deployment: WorkloadFacts): boolean {
  const { ref, kind, desired, existing, updated, conditions } = deployment;
  // A description shows the pause only as a condition.
  const isPaused = deployment.paused || (world.isExcerpt && conditions.Progressing?.reason === 'DeploymentPaused');
  if (kind !== 'Deployment' || !isPaused || deployment.deletedAt !== undefined) return false;
  return existing > updated || (existing === 0 && desired > 0 && world.revisionsOf(ref).length === 0);
}

function describePause(world: World, deployment: WorkloadFacts): Detection {
  const { ref, updated, desired, template, conditions } = deployment;
  const [newest] = world.revisionsOf(ref);
  const waiting = newest && !world.isExcerpt ? templateChanges(newest.template, template) : [];
  return {
    subject: ref,
    severity: 'error',
    certainty: 'confirmed',
    brief: 'paused with a change waiting',
    summary: `Deployment ${ref.name} is paused, with ${updated} of ${desired} pods updated.`,
    evidence: [
      fieldEvidence(deployment, ['spec', 'paused'], 'The rollout is paused'),
      ...waiting
        .slice(0, MAX_CHANGES)
        .map((change) =>
          fieldEvidence(...changedField(newest ?? deployment, deployment, change), `Waiting: ${changeText(change)}`),
        ),
    ],
    since: conditions.Progressing?.updatedAt,
    fixes: [
      {
        title: 'Resume the rollout',
        detail: 'Someone paused it, perhaps on purpose.',
        actions: [{ type: 'resume', target: ref }],
      },
    ],
  };
}
