import type { V1PersistentVolumeClaim } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import type { JsonObject } from '../util/json';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';
import { describedBy, modesOf, rowsOf, type Shown } from './text/storage';
import { given, items } from './text/values';

export type ClaimFacts = OtherFacts<V1PersistentVolumeClaim>;

export const PERSISTENT_VOLUME_CLAIMS: KindDefinition<ClaimFacts> = {
  kind: 'PersistentVolumeClaim',
  group: '',
  plural: 'persistentvolumeclaims',
  shortName: 'pvc',
  namespaced: true,
  load: 'watched',
  summarize: keepWhole,
  spacedTitles: ['ACCESS MODES'],
  tables: [{ columns: ['VOLUME', 'STORAGECLASS'], fields: rowsOf(claim) }],
  description: {
    // A StatefulSet's description holds its claims.
    priority: -3,
    tells: /^(?:Used By|Mounted By|Access Modes)$/,
    fields: describedBy(claim),
  },
};

/** kubectl prints the size and the modes of the volume that a claim has got, and never those that it asks for. */
function claim(shown: Shown): JsonObject {
  return {
    spec: { storageClassName: given(shown.class), volumeName: given(shown.volume), volumeMode: shown.volumeMode },
    status: {
      phase: items(shown.status)[0],
      capacity: { storage: given(shown.capacity) },
      accessModes: modesOf(shown),
    },
  };
}
