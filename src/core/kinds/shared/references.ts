// The other objects that a pod's spec names.
import type {
  V1ConfigMapVolumeSource,
  V1Container,
  V1PersistentVolumeClaimVolumeSource,
  V1PodSpec,
  V1SecretKeySelector,
  V1SecretVolumeSource,
  V1Volume,
  V1VolumeProjection,
} from '@kubernetes/client-node';
import type { Reference } from '../../model/facts';
import type { FieldPath } from '../../model/origin';
import { fieldsOf, itemsOf, type Wire } from '../../model/wire';
import { stringOf } from '../../util/json';

type Selector = Wire<
  V1SecretKeySelector & V1SecretVolumeSource & V1ConfigMapVolumeSource & V1PersistentVolumeClaimVolumeSource
>;
type VolumeSource = Wire<V1VolumeProjection> & Wire<Pick<V1Volume, 'persistentVolumeClaim'>>;

function reference(kind: Reference['kind'], selector: Selector | undefined, via: string, path: FieldPath): Reference[] {
  const fields = fieldsOf(selector);
  const name = stringOf(fields.name ?? fields.secretName ?? fields.claimName);
  if (!name) return [];
  const keys = [fields, ...itemsOf(fields.items)].flatMap(({ key }) => stringOf(key) ?? []);
  return [{ kind, name, keys, via, optional: fields.optional === true, path }];
}

export function envReferences(container: Wire<V1Container>, path: FieldPath): Reference[] {
  return [
    ...itemsOf(container.env).flatMap(({ name, valueFrom }, index) => {
      if (!valueFrom) return [];
      const { secretKeyRef, configMapKeyRef } = fieldsOf(valueFrom);
      const [via, place] = [`env ${stringOf(name)}`, [...path, 'env', index]];
      return [...reference('Secret', secretKeyRef, via, place), ...reference('ConfigMap', configMapKeyRef, via, place)];
    }),
    ...itemsOf(container.envFrom).flatMap(({ secretRef, configMapRef }, index) => [
      ...reference('Secret', secretRef, 'envFrom', [...path, 'envFrom', index]),
      ...reference('ConfigMap', configMapRef, 'envFrom', [...path, 'envFrom', index]),
    ]),
  ];
}

export function volumeReferences(spec: Wire<V1PodSpec>): Reference[] {
  return itemsOf(spec.volumes).flatMap((volume, index) => {
    const [via, path] = [`volume ${stringOf(volume.name)}`, ['spec', 'volumes', index]];
    return [volume, ...itemsOf(fieldsOf(volume.projected).sources)].flatMap((source: VolumeSource) => [
      ...reference('Secret', source.secret, via, path),
      ...reference('ConfigMap', source.configMap, via, path),
      ...reference('PersistentVolumeClaim', source.persistentVolumeClaim, via, path),
    ]);
  });
}
