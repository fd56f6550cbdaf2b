import type { World } from './world';

/** `unconfirmed`: nothing is in it, and namespaces could not be listed. */
export type NamespacePresence = 'present' | 'absent' | 'unconfirmed';

/** The API server answers a list in a namespace that does not exist as it does in an empty one. */
export function namespacePresence(world: World, name: string): NamespacePresence {
  if (world.object({ kind: 'Namespace', name })) return 'present';
  if (world.observations.facts.some(({ ref }) => ref.namespace === name)) return 'present';
  return world.covers('Namespace') ? 'absent' : 'unconfirmed';
}
