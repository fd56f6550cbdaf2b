import { activeMatches } from '../../analysis/active-matches';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { HORIZONTAL_POD_AUTOSCALERS, type AutoscalerFacts } from '../../kinds/horizontal-pod-autoscaler';
import type { Detection } from '../../model/detection';
import type { Evidence } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { Rule } from '../rule';

/** The controller ignores a metric that is within this factor of its target. */
const TOLERANCE = 1.1;

const AT_MAX = messagePattern([
  [
    'HPA',
    /replica count is more than the maximum replica/,
    'the desired replica count is more than the maximum replica',
  ],
  ['Prometheus', /has been running at max replicas/, 'HPA shop/web has been running at max replicas for longer than'],
]);

export const atMax: Rule = {
  cause: 'autoscale.at-max',
  about: {
    when: 'A HorizontalPodAutoscaler wants more replicas than `maxReplicas` allows.',
    notFor: 'One whose minimum equals its maximum, that rests at its minimum, or that only its rate of scaling limits.',
  },
  tier: 'secondary',
  detect(world) {
    const autoscalers = world.summariesAnywhere(HORIZONTAL_POD_AUTOSCALERS);
    if (autoscalers.length > 0) return autoscalers.flatMap(byStatus);
    return activeMatches(world, AT_MAX).map(({ message }) => describe(undefined, [messageEvidence(message)]));
  },
};

function byStatus(autoscaler: AutoscalerFacts): Detection[] {
  const { minReplicas = 1, maxReplicas, currentReplicas, targets = '', conditions, statusMessages } = autoscaler;
  if (minReplicas === maxReplicas || statusMessages.length > 0) return [];
  const { ScalingLimited: limited, ScalingActive: active } = conditions;
  const usage = targets ? [fieldEvidence(autoscaler, ['status'], `Its metrics are at ${targets}`)] : [];
  if (limited?.holds && limited.reason === 'TooManyReplicas' && active?.holds !== false) {
    const said = fieldEvidence(autoscaler, limited.path, `${limited.reason}: ${limited.message ?? ''}`);
    return [{ ...describe(autoscaler, [said, ...usage]), since: limited.updatedAt }];
  }
  const isOver = [...targets.matchAll(/(\d+)%\/(\d+)%/g)].some(
    ([, now, goal]) => Number(now) > Number(goal) * TOLERANCE,
  );
  return !limited && isOver && currentReplicas === maxReplicas ? [describe(autoscaler, usage)] : [];
}

function describe(autoscaler: AutoscalerFacts | undefined, evidence: Evidence[]): Detection {
  const limit = autoscaler?.maxReplicas ? `its maxReplicas of ${autoscaler.maxReplicas}` : 'its maxReplicas';
  return {
    subject: autoscaler?.ref ?? null,
    severity: 'warning',
    certainty: 'confirmed',
    brief: `held at ${limit}`,
    summary: `The autoscaler wants more replicas of ${autoscaler?.target?.name ?? 'its target'} than ${limit}.`,
    evidence,
    fixes: [
      { title: 'Raise maxReplicas, if the load is real' },
      { title: 'If the pods are over the target even when idle, raise their requests or the target' },
    ],
  };
}
