import type { RolloutState } from '../../kinds/definition';
import { definitionOf } from '../../kinds/index';
import type { WorkloadFacts } from '../../model/facts';

export function rolloutState(workload: WorkloadFacts): RolloutState {
  return definitionOf(workload.kind)?.rolloutState?.(workload) ?? { type: 'manual' };
}

/** True while the controller still has pods to bring up or take down. */
export function isUnfinished(workload: WorkloadFacts): boolean {
  const { type } = rolloutState(workload);
  if (type === 'manual') return workload.ready < workload.desired;
  return type !== 'complete' && type !== 'scheduled';
}
