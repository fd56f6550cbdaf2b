import { refKey, type ObjectRef } from '../model/ref';
import { backendsOf } from './address';
import { onceForEachWorld } from './once';
import type { World } from './world';

const known = onceForEachWorld(() => new Map<string, ReadonlySet<string>>());

/** The keys of the workloads that a Service stands in front of, those that have no pod yet included. */
export function workloadsBehind(world: World, service: ObjectRef): ReadonlySet<string> {
  const keys = known(world).get(refKey(service)) ?? new Set(findWorkloads(world, service).map(refKey));
  known(world).set(refKey(service), keys);
  return keys;
}

function findWorkloads(world: World, service: ObjectRef): ObjectRef[] {
  const found = backendsOf(world, service)
    .slice(1)
    .map((ref) => world.rolloutOf(ref));
  // One that selects nothing was most likely meant for its namesake.
  if (found.length > 0 || Object.keys(world.service(service)?.selector ?? {}).length === 0) return found;
  return world.workloads.flatMap(({ ref }) =>
    ref.namespace === service.namespace && ref.name === service.name ? ref : [],
  );
}
