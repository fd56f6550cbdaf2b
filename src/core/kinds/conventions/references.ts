// The objects that a spec of any kind names, by the convention of `issuerRef` and `parentRefs`.
import type { ObjectRef } from '../../model/ref';
import { isObject, objectOf, objectsOf, type JsonObject } from '../../util/json';
import type { KindOf } from '../definition';
import { namedRef } from '../shared/metadata';

/** Deep enough for a HelmRelease's `spec.chart.spec.sourceRef`. */
const MAX_DEPTH = 3;

/** Only references that give their kind. A kind whose name starts with `Cluster` has no namespace. */
export function referencesIn(spec: JsonObject, namespace: string | undefined, kindOf: KindOf, depth = 1): ObjectRef[] {
  return Object.entries(spec).flatMap(([key, value]) => {
    if (!/[a-z]Refs?$/.test(key))
      return isObject(value) && depth < MAX_DEPTH ? referencesIn(value, namespace, kindOf, depth + 1) : [];
    return (Array.isArray(value) ? objectsOf(value) : [objectOf(value)]).flatMap((reference) => {
      const kind = kindOf(reference);
      const isClusterWide = /^Cluster[A-Z]/.test(kind ?? '');
      return namedRef(kind, reference.name, isClusterWide ? undefined : (reference.namespace ?? namespace)) ?? [];
    });
  });
}
