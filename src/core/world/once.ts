import type { World } from './world';

/** For what is asked of one world many times. */
export function onceForEachWorld<T extends object | boolean>(read: (world: World) => T): (world: World) => T {
  const known = new WeakMap<World, T>();
  return (world) => {
    const found = known.get(world) ?? read(world);
    known.set(world, found);
    return found;
  };
}
