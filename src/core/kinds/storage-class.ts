import type { V1StorageClass } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export type StorageClassFacts = OtherFacts<V1StorageClass>;

export const STORAGE_CLASSES: KindDefinition<StorageClassFacts> = {
  kind: 'StorageClass',
  group: 'storage.k8s.io',
  plural: 'storageclasses',
  shortName: 'sc',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
  tables: [
    {
      columns: ['PROVISIONER'],
      fields: ({ PROVISIONER, VOLUMEBINDINGMODE, isDefault }) => ({
        metadata: { annotations: { 'storageclass.kubernetes.io/is-default-class': isDefault } },
        provisioner: PROVISIONER,
        volumeBindingMode: VOLUMEBINDINGMODE,
      }),
    },
  ],
  description: {
    tells: /^IsDefaultClass$/,
    fields: (description) => ({
      metadata: {
        annotations: {
          'storageclass.kubernetes.io/is-default-class': String(description.value('IsDefaultClass') === 'Yes'),
        },
      },
      provisioner: description.value('Provisioner'),
      volumeBindingMode: description.value('VolumeBindingMode'),
    }),
  },
};
