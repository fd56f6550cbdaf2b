import { listOf } from '../util/json';
import type { KindDefinition } from './definition';
import { NO_PODS, summarizeWorkload, type Workload } from './shared/workload';

export const CRON_JOBS: KindDefinition = {
  kind: 'CronJob',
  group: 'batch',
  plural: 'cronjobs',
  shortName: 'cj',
  namespaced: true,
  load: 'watched',
  summarize: (raw: Workload, identity) =>
    summarizeWorkload(raw, identity, 'CronJob', (_, { active }) => ({ ...NO_PODS, existing: listOf(active).length })),
  rolloutState: ({ existing }) => ({ type: existing > 0 ? 'running' : 'scheduled' }),
  spacedTitles: ['LAST SCHEDULE'],
  tables: [
    {
      columns: ['SCHEDULE', 'SUSPEND', 'ACTIVE'],
      fits: ({ SUSPEND = '', ACTIVE = '' }) => /^(?:True|False)$/.test(SUSPEND) && /^\d{1,4}$/.test(ACTIVE),
      fields: ({ SCHEDULE, SUSPEND, ACTIVE }) => ({
        spec: { schedule: SCHEDULE, suspend: SUSPEND === 'True' },
        status: { active: Array.from({ length: Number(ACTIVE) }, () => ({})) },
      }),
    },
  ],
  description: {
    tells: /^Concurrency Policy$/,
    fields: (description) => ({
      spec: { schedule: description.value('Schedule'), suspend: description.value('Suspend') === 'True' },
      status: { active: description.value('Active Jobs', ['status', 'active'])?.match(/[\w.]+-[\w.-]+/g) ?? [] },
    }),
  },
};
