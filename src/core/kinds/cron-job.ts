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
  description: {
    tells: /^Concurrency Policy$/,
    fields: (description) => ({ spec: { schedule: description.value('Schedule') } }),
  },
};
