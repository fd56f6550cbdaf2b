import type { WorkloadFacts } from '../../model/facts';
import { counted } from '../../util/format';
import type { World } from '../../world/world';
import { servingRevision } from './revisions';
import { rolloutState } from './state';

/** What still serves, in a few words: `rev 1 serving 2/2`. */
export function briefImpact(world: World, workload: WorkloadFacts): string {
  const { desired, ready, updated, existing } = workload;
  const state = rolloutState(workload);
  if (workload.kind === 'CronJob') {
    if (workload.paused) return 'suspended';
    return existing > 0 ? `${existing} running` : `runs at ${workload.schedule}`;
  }
  if (workload.kind === 'Job') {
    if (state.type === 'complete') return 'completed';
    const progress = `${workload.succeeded}/${desired} done`;
    return state.type === 'failed' ? `failed, ${progress}` : workload.paused ? 'suspended' : progress;
  }
  if (desired === 0 && existing === 0) return workload.kind === 'DaemonSet' ? 'no node matches' : 'scaled to 0';
  if (updated === 0 && ready > 0 && state.type !== 'complete') return `0/${desired} updated`;
  const serving = servingRevision(world, workload);
  return serving ? `rev ${serving.number} serving ${serving.ready}/${desired}` : `${ready}/${desired} ready`;
}

/** The same, as a sentence. */
export function fullImpact(world: World, workload: WorkloadFacts): string {
  const { desired, ready } = workload;
  if (workload.kind === 'CronJob') {
    return workload.paused
      ? 'It is suspended.'
      : `It runs at "${workload.schedule}"; ${workload.existing} running now.`;
  }
  if (workload.kind === 'Job') return `${workload.succeeded} of ${counted(desired, 'run')} succeeded.`;
  if (desired === 0 && ready === 0) return 'It wants no pods.';
  if (ready === 0) return `Nothing is serving: 0 of ${counted(desired, 'pod')} ready.`;
  const serving = servingRevision(world, workload);
  const [newest] = world.revisionsOf(workload.ref);
  if (serving && newest) {
    return `Revision ${serving.number} still serves with ${serving.ready} of ${counted(desired, 'pod')}; revision ${newest.number} has ${newest.ready} ready.`;
  }
  return `${ready} of ${counted(desired, 'pod')} ready.`;
}
