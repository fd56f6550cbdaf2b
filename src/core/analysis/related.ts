// Has the objects read that a fault points at, where their kind or their namespace is not watched.
import { definitionOf, runsPods } from '../kinds/index';
import { isCustomKind } from '../kinds/served';
import type { RequestEvidence } from '../model/detection';
import type { ObjectRef } from '../model/ref';
import { dependenciesOf } from '../world/dependencies';
import type { World } from '../world/world';
import { lookUp, visit } from './look-up';

/** A reference may name dozens of namespaces, and each visit takes eight lists. */
const MAX_VISITS = 3;

/** The object itself, its owners, and what it uses. */
export function lookUpRelated(world: World, request: RequestEvidence, about: ObjectRef): void {
  const related = new Set([about]);
  // A Set's iterator visits what is added meanwhile.
  for (const ref of related) {
    const owner = world.object(ref)?.owner;
    if (owner) related.add(owner);
  }
  if (world.object(about)?.type === 'other') for (const ref of dependenciesOf(world, about)) related.add(ref);
  const elsewhere = new Set<string>();
  for (const ref of related) {
    const { kind, namespace } = ref;
    if (isCustomKind(kind)) lookUp(world, request, about, kind, namespace);
    else if (namespace && namespace !== about.namespace && (runsPods(kind) || kind === 'Service'))
      elsewhere.add(namespace);
    else if (ref === about && definitionOf(kind)?.load === 'on-demand') lookUp(world, request, about, kind, namespace);
  }
  for (const namespace of [...elsewhere].slice(0, MAX_VISITS)) visit(world, request, about, namespace);
}
