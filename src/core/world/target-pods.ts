import type { PodFacts } from '../model/facts';
import type { ObjectRef } from '../model/ref';
import { podsBehind } from './address';
import type { World } from './world';

/** The pods that a user means by an object. A CronJob's are those of its Jobs, the newest Job's first. */
export function podsOfTarget(world: World, target: ObjectRef): readonly PodFacts[] {
  if (target.kind === 'Pod') return [world.pod(target) ?? []].flat();
  if (target.kind === 'Service') return podsBehind(world, target);
  if (target.kind === 'CronJob') return world.jobsOf(target).flatMap((job) => world.podsOf(job.ref));
  return world.podsOf(target);
}
