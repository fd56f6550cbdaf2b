// Claims, volumes and their classes, as tables and descriptions show them.
import type { JsonObject } from '../../util/json';
import type { DescribedKind } from './describe-kinds';
import type { TableKind } from './table-kinds';
import { given, items } from './values';

const MODES: Partial<Record<string, string>> = {
  RWO: 'ReadWriteOnce',
  ROX: 'ReadOnlyMany',
  RWX: 'ReadWriteMany',
  RWOP: 'ReadWriteOncePod',
};

type Shown = Partial<Record<'status' | 'class' | 'capacity' | 'modes' | 'volume' | 'claim' | 'volumeMode', string>>;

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

function modesOf({ modes }: Shown): string[] {
  return items(modes).map((mode) => MODES[mode] ?? mode);
}

const rowsOf =
  (fields: (shown: Shown) => JsonObject): TableKind['fields'] =>
  (cells) =>
    fields({
      status: cells.STATUS,
      class: cells.STORAGECLASS,
      capacity: cells.CAPACITY,
      modes: cells['ACCESS MODES'],
      volume: cells.VOLUME,
      claim: cells.CLAIM,
      volumeMode: cells.VOLUMEMODE,
    });

const describedBy =
  (fields: (shown: Shown) => JsonObject): DescribedKind['fields'] =>
  (description) =>
    fields({
      status: description.value('Status', ['status']),
      class: description.value('StorageClass', ['spec', 'storageClassName']),
      capacity: description.value('Capacity', ['spec', 'capacity']),
      modes: description.value('Access Modes', ['spec', 'accessModes']),
      volume: description.value('Volume'),
      claim: description.value('Claim', ['spec', 'claimRef']),
      volumeMode: description.value('VolumeMode'),
    });

export const STORAGE_TABLES: readonly TableKind[] = [
  { kind: 'PersistentVolume', columns: ['RECLAIM POLICY', 'CLAIM'], fields: rowsOf(volume) },
  { kind: 'PersistentVolumeClaim', columns: ['VOLUME', 'STORAGECLASS'], fields: rowsOf(claim) },
  {
    kind: 'StorageClass',
    columns: ['PROVISIONER'],
    fields: ({ PROVISIONER, VOLUMEBINDINGMODE, isDefault }) => ({
      metadata: { annotations: { 'storageclass.kubernetes.io/is-default-class': isDefault } },
      provisioner: PROVISIONER,
      volumeBindingMode: VOLUMEBINDINGMODE,
    }),
  },
];

export const STORAGE_DESCRIPTIONS: readonly DescribedKind[] = [
  { kind: 'PersistentVolume', tells: /^Reclaim Policy$/, fields: describedBy(volume) },
  { kind: 'PersistentVolumeClaim', tells: /^(?:Used By|Mounted By|Access Modes)$/, fields: describedBy(claim) },
  {
    kind: 'StorageClass',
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
];
