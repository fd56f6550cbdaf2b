import type { RolloutState } from '../../kinds/definition';
import type { WorkloadFacts } from '../../model/facts';
import { rolloutState } from './state';

/** The line that `kubectl rollout status` prints. Undefined where it gives no status. */
export function rolloutLine(workload: WorkloadFacts): string | undefined {
  const state = rolloutState(workload);
  if (state.type === 'manual') return undefined;
  if (workload.kind === 'Deployment') return replicatedLine('deployment', workload.ref.name, state);
  if (workload.kind === 'DaemonSet') return replicatedLine('daemon set', workload.ref.name, state);
  return workload.kind === 'StatefulSet' ? statefulSetLine(workload, state) : undefined;
}

function replicatedLine(kind: 'deployment' | 'daemon set', name: string, state: RolloutState): string {
  const unit = kind === 'deployment' ? 'replicas' : 'pods';
  const waiting = `Waiting for ${kind} "${name}" rollout to finish:`;
  switch (state.type) {
    case 'unobserved':
      return `Waiting for ${kind} spec update to be observed...`;
    case 'deadline-exceeded':
      return `${kind} "${name}" exceeded its progress deadline`;
    case 'updating':
      return `${waiting} ${state.updated} out of ${state.of} new ${unit} have been updated...`;
    case 'retiring':
      return `${waiting} ${state.old} old replicas are pending termination...`;
    case 'starting':
      return `${waiting} ${state.ready} of ${state.of} updated ${unit} are available...`;
    default:
      return `${kind} "${name}" successfully rolled out`;
  }
}

function statefulSetLine({ partition, updated, settled, revision }: WorkloadFacts, state: RolloutState): string {
  if (state.type === 'unobserved') return 'Waiting for statefulset spec update to be observed...';
  if (state.type === 'starting') return `Waiting for ${state.of - state.ready} pods to be ready...`;
  if (partition !== undefined) {
    return state.type === 'updating'
      ? `Waiting for partitioned roll out to finish: ${updated} out of ${state.of} new pods have been updated...`
      : `partitioned roll out complete: ${updated} new pods have been updated...`;
  }
  return state.type === 'updating'
    ? `waiting for statefulset rolling update to complete ${updated} pods at revision ${revision}...`
    : `statefulset rolling update complete ${settled} pods at revision ${revision}...`;
}

/** Where a rollout stands, in a few words. */
export function progressWords(workload: WorkloadFacts): string {
  const state = rolloutState(workload);
  switch (state.type) {
    case 'unobserved':
      return 'the controller has not seen the change yet';
    case 'updating':
      return `${state.updated} of ${state.of} updated`;
    case 'retiring':
      return `${state.old} old still to be replaced`;
    case 'starting':
      return `${state.ready} of ${state.of} available`;
    case 'deadline-exceeded':
      return 'past its progress deadline';
    case 'manual':
      return 'updated only as pods are deleted';
    case 'failed':
      if (workload.kind !== 'Rollout') return state.type;
      return workload.conditions.InvalidSpec?.holds ? 'its spec is invalid' : 'it was aborted';
    default:
      return state.type;
  }
}
