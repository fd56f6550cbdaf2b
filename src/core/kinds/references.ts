// The other objects that a pod's spec names.
import type { Reference } from '../model/facts';
import type { FieldPath } from '../model/origin';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../util/json';

function reference(kind: Reference['kind'], selector: unknown, via: string, path: FieldPath): Reference[] {
  const fields = objectOf(selector);
  const name = stringOf(fields.name ?? fields.secretName ?? fields.claimName);
  if (!name) return [];
  const keys = [fields, ...objectsOf(fields.items)].flatMap(({ key }) => stringOf(key) ?? []);
  return [{ kind, name, keys, via, optional: fields.optional === true, path }];
}

export function envReferences(container: JsonObject, path: FieldPath): Reference[] {
  return [
    ...objectsOf(container.env).flatMap(({ name, valueFrom }, index) => {
      if (!valueFrom) return [];
      const { secretKeyRef, configMapKeyRef } = objectOf(valueFrom);
      const [via, place] = [`env ${stringOf(name)}`, [...path, 'env', index]];
      return [...reference('Secret', secretKeyRef, via, place), ...reference('ConfigMap', configMapKeyRef, via, place)];
    }),
    ...objectsOf(container.envFrom).flatMap(({ secretRef, configMapRef }, index) => [
      ...reference('Secret', secretRef, 'envFrom', [...path, 'envFrom', index]),
      ...reference('ConfigMap', configMapRef, 'envFrom', [...path, 'envFrom', index]),
    ]),
  ];
}

export function volumeReferences(spec: JsonObject): Reference[] {
  return objectsOf(spec.volumes).flatMap((volume, index) => {
    const [via, path] = [`volume ${stringOf(volume.name)}`, ['spec', 'volumes', index]];
    return [volume, ...objectsOf(objectOf(volume.projected).sources)].flatMap((source) => [
      ...reference('Secret', source.secret, via, path),
      ...reference('ConfigMap', source.configMap, via, path),
      ...reference('PersistentVolumeClaim', source.persistentVolumeClaim, via, path),
    ]);
  });
}
