// What an object of any kind depends on: what it owns, names or selects.
import { templateLabelsOf } from '../kinds/shared/template';
import type { Facts } from '../model/facts';
import { matchesSelector } from '../model/label-selector';
import { refKey, sameRef, type ObjectRef } from '../model/ref';
import { RefMap } from '../model/ref-map';
import { backendsOf } from './address';
import { onceForEachWorld } from './once';
import type { World } from './world';

/** How many objects beyond its direct ones are searched for the cause of an object's fault. */
const MAX_INDIRECT = 100;

const known = onceForEachWorld(() => new RefMap<readonly ObjectRef[]>());
const knownWorkloads = onceForEachWorld(() => new RefMap<readonly ObjectRef[]>());
const knownDirect = onceForEachWorld(() => new RefMap<readonly ObjectRef[]>());

/** However far, with workloads in place of their pods. */
export function dependenciesOf(world: World, ref: ObjectRef): readonly ObjectRef[] {
  return (
    known(world).get(ref) ??
    known(world).set(
      ref,
      walk(world, ref, Infinity, () => false),
    )
  );
}

/** Those whose fault can explain the object's own. One that fails has a finding, which leads on from there. */
export function nearDependenciesOf(world: World, ref: ObjectRef): readonly ObjectRef[] {
  return walk(world, ref, MAX_INDIRECT, (facts) => facts?.type === 'other' && facts.health?.state === 'failing');
}

/** Nearest first. */
function walk(world: World, ref: ObjectRef, maxIndirect: number, isEnd: (facts?: Facts) => boolean): ObjectRef[] {
  const directOf = (each: ObjectRef): readonly ObjectRef[] =>
    knownDirect(world).get(each) ??
    knownDirect(world).set(
      each,
      direct(world, each).map((member) => world.rolloutOf(member)),
    );
  const found = new Map([ref, ...directOf(ref)].map((each) => [refKey(each), each]));
  const limit = found.size + maxIndirect;
  const facts = world.object(ref);
  const owner = facts && world.ownerOf(facts);
  // A Map's iterator visits what is added meanwhile.
  for (const each of found.values()) {
    if (each === ref || isEnd(world.object(each))) continue;
    // An object that names its owner depends on that one's workloads, and not on its own like.
    const nexts = sameRef(each, owner) ? workloadsOwnedBy(world, each) : directOf(each);
    for (const next of nexts) {
      if (found.size >= limit) break;
      if (!found.has(refKey(next))) found.set(refKey(next), next);
    }
  }
  return [...found.values()].slice(1);
}

function workloadsOwnedBy(world: World, owner: ObjectRef): readonly ObjectRef[] {
  return (
    knownWorkloads(world).get(owner) ??
    knownWorkloads(world).set(
      owner,
      world.ownedBy(owner).flatMap(({ type, ref }) => (type === 'workload' ? ref : [])),
    )
  );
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
