import type { V1ResourceQuota } from '@kubernetes/client-node';
import { fieldsOf, type Wire } from '../model/wire';
import { scalarsOf, type JsonObject } from '../util/json';
import type { KindDefinition } from './definition';

export const RESOURCE_QUOTAS: KindDefinition = {
  kind: 'ResourceQuota',
  group: '',
  plural: 'resourcequotas',
  shortName: 'quota',
  namespaced: true,
  load: 'watched',
  summarize(raw: Wire<V1ResourceQuota>, identity) {
    const { hard, used } = fieldsOf(raw.status);
    return { type: 'quota', ...identity, statusMessages: [], hard: scalarsOf(hard), used: scalarsOf(used) };
  },
  tables: [
    {
      columns: ['REQUEST', 'LIMIT'],
      fields({ REQUEST, LIMIT }) {
        const rows = [...`${REQUEST}, ${LIMIT}`.matchAll(/([\w./-]{1,200}): (\w+)\/(\w+)/g)];
        const column = (index: number): JsonObject => Object.fromEntries(rows.map((row) => [row[1] ?? '', row[index]]));
        return { status: { used: column(2), hard: column(3) } };
      },
    },
  ],
  description: {
    tells: /^Scopes$/,
    fields(description) {
      const rows = description.entries.flatMap((entry) => {
        const [resource = '', used = '', hard] = entry.line.text.trim().split(/\s+/);
        return /^\d/.test(used) && hard ? { resource, used, hard, entry } : [];
      });
      description.place(['status'], rows[0]?.entry);
      const column = (name: 'used' | 'hard'): JsonObject =>
        Object.fromEntries(rows.map((row) => [row.resource, row[name]]));
      return { status: { used: column('used'), hard: column('hard') } };
    },
  },
};
