// What can be done to an object, so that menus and pickers offer nothing that would be refused.
import { canTake } from '../../core/fixes/own-actions';
import type { ObjectRef } from '../../core/model/ref';
import { podsOfTarget } from '../../core/world/target-pods';
import type { World } from '../../core/world/world';
import type { Ability } from '../../protocol/tree';
import { hasRun } from '../pods/choice';

/** None comes and goes with a crash loop, in which a pod's phase stays Running. */
export function abilitiesOf(world: World, ref: ObjectRef): Ability[] {
  if (ref.kind === 'Service') return ['forward', 'trace'];
  const pods = podsOfTarget(world, ref);
  const facts = world.object(ref);
  const isRunning = pods.some(({ phase }) => phase === 'Running');
  const isBatch = ref.kind === 'Job' || ref.kind === 'CronJob';
  const holds: Record<Ability, boolean> = {
    enter: pods.some(({ containers }) => containers.some(hasRun)),
    run: isRunning,
    forward: isRunning,
    trace: (!!facts && 'route' in facts) || (pods.length > 0 && !isBatch),
    restart: canTake('restart', ref),
    scale: canTake('scale', ref),
    deletePod: pods.length > 0,
  };
  return (Object.keys(holds) as Ability[]).filter((ability) => holds[ability]);
}
