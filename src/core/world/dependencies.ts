// What an object of any kind depends on: what it owns, names or selects.
import { templateLabelsOf } from '../kinds/shared/template';
import { matchesSelector } from '../model/label-selector';
import { refKey, sameRef, type ObjectRef } from '../model/ref';
import { RefMap } from '../model/ref-map';
import { backendsOf } from './address';
import { onceForEachWorld } from './once';
import type { World } from './world';

const known = onceForEachWorld(() => new RefMap<readonly ObjectRef[]>());

/** However far, with workloads in place of their pods. A fault of any of them can explain the object's own. */
export function dependenciesOf(world: World, ref: ObjectRef): readonly ObjectRef[] {
  const earlier = known(world).get(ref);
  if (earlier) return earlier;
  const found = new Map([[refKey(ref), ref]]);
  // A Map's iterator visits what is added meanwhile.
  for (const each of found.values()) {
    for (const next of direct(world, each).map((member) => world.rolloutOf(member)))
      if (!found.has(refKey(next))) found.set(refKey(next), next);
  }
  return known(world).set(ref, [...found.values()].slice(1));
}

function direct(world: World, ref: ObjectRef): ObjectRef[] {
  const facts = world.object(ref);
  if (facts?.type === 'service') return backendsOf(world, ref);
  const owned = world.ownedBy(ref).map((each) => each.ref);
  if (facts?.type !== 'other') return owned;
  const { uses = [], podSelector } = facts;
  const selected = (podSelector ? world.workloads : []).filter(
    (each) => each.ref.namespace === ref.namespace && matchesSelector(podSelector, templateLabelsOf(each)),
  );
  const released = ref.kind === 'HelmRelease' ? world.workloads.filter(({ release }) => sameRef(release, ref)) : [];
  return [...owned, ...uses, ...[...selected, ...released].map((each) => each.ref)];
}
