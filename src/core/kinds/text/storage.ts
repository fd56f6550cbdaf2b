// What the tables and descriptions of claims and volumes have in common.
import type { JsonObject } from '../../util/json';
import type { DescriptionShape, TableShape } from '../definition';
import { items } from './values';

const MODES: Partial<Record<string, string>> = {
  RWO: 'ReadWriteOnce',
  ROX: 'ReadOnlyMany',
  RWX: 'ReadWriteMany',
  RWOP: 'ReadWriteOncePod',
};

export type Shown = Partial<
  Record<'status' | 'class' | 'capacity' | 'modes' | 'volume' | 'claim' | 'volumeMode', string>
>;

export function modesOf({ modes }: Shown): string[] {
  return items(modes).map((mode) => MODES[mode] ?? mode);
}

export const rowsOf =
  (fields: (shown: Shown) => JsonObject): TableShape['fields'] =>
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

export const describedBy =
  (fields: (shown: Shown) => JsonObject): DescriptionShape['fields'] =>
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
