// The kinds that a cluster says it serves, most of which have no file here.
import { pluralKind, type ServedKind } from '../model/kinds';
import type { ObjectRef } from '../model/ref';
import { definitionOf, isWorkload, kindSpelled } from './index';

const KUBERNETES_GROUP =
  /^(?:[a-z]*|(?:admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration|\w+\.apiserver)\.k8s\.io)$/;

/** Not one of Kubernetes' own. */
export function isCustomGroup(group: string): boolean {
  return !KUBERNETES_GROUP.test(group);
}

/** No row or verdict on a workload rests on it, and a cluster may have hundreds of its like. */
export function isCustomKind(kind: string): boolean {
  const definition = definitionOf(kind);
  return !definition || (isCustomGroup(definition.group) && !isWorkload(kind));
}

/** Of two groups that share a name, and where the spelling gives none, the one that has a file wins. */
export function servedKindSpelled(spelling: string, served: readonly ServedKind[]): ServedKind | undefined {
  const [name = '', ...rest] = spelling.toLowerCase().split('.');
  const suffix = rest.join('.');
  const matches = served.filter(
    ({ kind, plural, aliases, group, versions }) =>
      [kind.toLowerCase().split('.')[0], plural, ...aliases].includes(name) &&
      // kubectl takes the start of a group too.
      (!suffix || group.startsWith(suffix) || versions.some((version) => suffix === `${version}.${group}`)),
  );
  const known = kindSpelled(spelling)?.kind;
  return matches.find(({ group }) => group === suffix) ?? matches.find(({ kind }) => kind === known) ?? matches[0];
}

/** For a recording that has an object, and no entry for its kind. */
export function guessedKind({ kind, group = '', namespace }: ObjectRef): ServedKind {
  const plural = pluralKind(kind).toLowerCase();
  return { kind, group, plural, namespaced: !!namespace, aliases: [], versions: [] };
}
