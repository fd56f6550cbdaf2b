import type { WorkloadFacts } from '../model/facts';
import { fieldsOf } from '../model/wire';
import { listOf, stringOf } from '../util/json';
import type { KindDefinition, RolloutState } from './definition';
import { deploymentState, replicaCounts, summarizeWorkload, type Status, type Workload } from './shared/workload';

export const ARGO_ROLLOUTS: KindDefinition = {
  kind: 'Rollout',
  group: 'argoproj.io',
  version: 'v1alpha1',
  plural: 'rollouts',
  shortName: 'ro',
  namespaced: true,
  load: 'add-on',
  summarize: (raw: Workload, identity) =>
    asArgoRollout(summarizeWorkload(raw, identity, 'Rollout', replicaCounts), fieldsOf(raw.status)),
  rolloutState: argoState,
};

function asArgoRollout(facts: WorkloadFacts, status: Status): WorkloadFacts {
  const { Progressing: progress, InvalidSpec: invalid } = facts.conditions;
  const abort = progress?.reason === 'RolloutAborted' ? progress : undefined;
  const failure = invalid?.holds ? invalid : abort;
  // It is a string, and was a hash of the spec in early releases.
  const observed = Number(status.observedGeneration);
  return {
    ...facts,
    observedGeneration: Number.isInteger(observed) ? observed : facts.generation,
    paused: facts.paused || listOf(status.pauseConditions).length > 0,
    phase: stringOf(status.phase),
    conditions: failure ? { ...facts.conditions, Failed: { ...failure, holds: true } } : facts.conditions,
  };
}

function argoState(rollout: WorkloadFacts): RolloutState {
  const { phase, desired, updated, available, conditions } = rollout;
  const state = deploymentState(rollout);
  if (state.type === 'unobserved' || state.type === 'deadline-exceeded') return state;
  if (conditions.Failed) return { type: 'failed' };
  // A blue-green rollout keeps its old pods for a while, and a canary may have steps left with all its pods up.
  if (phase === 'Healthy' && available >= desired) return { type: 'complete' };
  const hasStepsLeft = state.type === 'complete' && (phase === 'Paused' || phase === 'Progressing');
  return hasStepsLeft ? { type: 'updating', updated, of: desired } : state;
}
