// Each evaluator makes the checks of `kubectl rollout status` in its order, so that the two always agree.
import type { WorkloadFacts } from '../../model/facts';

export type RolloutState =
  | { type: 'unobserved' }
  | { type: 'updating'; updated: number; of: number }
  | { type: 'retiring'; old: number }
  | { type: 'starting'; ready: number; of: number }
  | { type: 'deadline-exceeded' }
  | { type: 'complete' }
  /** With OnDelete nothing rolls, and kubectl gives no status. */
  | { type: 'manual' }
  | { type: 'running' }
  | { type: 'failed' }
  | { type: 'scheduled' };

export function rolloutState(workload: WorkloadFacts): RolloutState {
  switch (workload.kind) {
    case 'Deployment':
    case 'DeploymentConfig':
      return deploymentState(workload);
    case 'Rollout':
      return argoState(workload);
    case 'StatefulSet':
      return statefulSetState(workload);
    case 'DaemonSet':
      return daemonSetState(workload);
    case 'Job':
      return jobState(workload);
    case 'CronJob':
      return { type: workload.existing > 0 ? 'running' : 'scheduled' };
  }
}

/** True while the controller still has pods to bring up or take down. */
export function isUnfinished(workload: WorkloadFacts): boolean {
  const { type } = rolloutState(workload);
  if (type === 'manual') return workload.ready < workload.desired;
  return type !== 'complete' && type !== 'scheduled';
}

function deploymentState(deployment: WorkloadFacts): RolloutState {
  const { desired, existing, updated, available } = deployment;
  if (deployment.generation > deployment.observedGeneration) return { type: 'unobserved' };
  if (deployment.conditions.Progressing?.reason === 'ProgressDeadlineExceeded') return { type: 'deadline-exceeded' };
  if (updated < desired) return { type: 'updating', updated, of: desired };
  if (existing > updated) return { type: 'retiring', old: existing - updated };
  if (available < updated) return { type: 'starting', ready: available, of: updated };
  return { type: 'complete' };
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

function daemonSetState(daemonSet: WorkloadFacts): RolloutState {
  const { desired, updated, available } = daemonSet;
  if (daemonSet.strategy === 'OnDelete') return { type: 'manual' };
  if (daemonSet.generation > daemonSet.observedGeneration) return { type: 'unobserved' };
  if (updated < desired) return { type: 'updating', updated, of: desired };
  if (available < desired) return { type: 'starting', ready: available, of: desired };
  return { type: 'complete' };
}

function statefulSetState(statefulSet: WorkloadFacts): RolloutState {
  const { desired, updated, ready, partition, observedGeneration } = statefulSet;
  if (statefulSet.strategy === 'OnDelete') return { type: 'manual' };
  if (observedGeneration === 0 || statefulSet.generation > observedGeneration) return { type: 'unobserved' };
  if (ready < desired) return { type: 'starting', ready, of: desired };
  if (partition !== undefined) {
    return updated < desired - partition
      ? { type: 'updating', updated, of: desired - partition }
      : { type: 'complete' };
  }
  if (statefulSet.revision !== statefulSet.settledRevision) return { type: 'updating', updated, of: desired };
  return { type: 'complete' };
}

function jobState({ conditions }: WorkloadFacts): RolloutState {
  if (conditions.Complete?.holds) return { type: 'complete' };
  return { type: conditions.Failed?.holds ? 'failed' : 'running' };
}
