import type { V1PersistentVolume } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import type { JsonObject } from '../util/json';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';
import { describedBy, modesOf, rowsOf, type Shown } from './text/storage';
import { given, items } from './text/values';

export type VolumeFacts = OtherFacts<V1PersistentVolume>;

export const PERSISTENT_VOLUMES: KindDefinition<VolumeFacts> = {
  kind: 'PersistentVolume',
  group: '',
  plural: 'persistentvolumes',
  shortName: 'pv',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
  spacedTitles: ['ACCESS MODES', 'RECLAIM POLICY'],
  tables: [{ columns: ['RECLAIM POLICY', 'CLAIM'], fields: rowsOf(volume) }],
  description: {
    // Its source may hold any key.
    priority: -3,
    tells: /^Reclaim Policy$/,
    fields: describedBy(volume),
  },
};

function volume(shown: Shown): JsonObject {
  const [namespace, name] = given(shown.claim)?.split('/') ?? [];
  return {
    spec: {
      storageClassName: given(shown.class),
      capacity: { storage: given(shown.capacity) },
      accessModes: modesOf(shown),
      volumeMode: shown.volumeMode,
      claimRef: name && { namespace, name },
    },
    status: { phase: items(shown.status)[0] },
  };
}
