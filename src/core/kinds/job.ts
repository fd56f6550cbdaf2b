import type { V1JobSpec, V1JobStatus } from '@kubernetes/client-node';
import type { WorkloadFacts } from '../model/facts';
import type { Wire } from '../model/wire';
import { numberOf } from '../util/json';
import type { KindDefinition, RolloutState } from './definition';
import { NO_PODS, summarizeWorkload, type Counts, type Workload } from './shared/workload';
import { countOf, fraction, numberAt, templateOf } from './text/workload';

export const JOBS: KindDefinition = {
  kind: 'Job',
  group: 'batch',
  plural: 'jobs',
  namespaced: true,
  load: 'watched',
  summarize: (raw: Workload, identity) => summarizeWorkload(raw, identity, 'Job', jobCounts),
  rolloutState: jobState,
  tables: [
    {
      columns: ['COMPLETIONS', 'DURATION'],
      fields({ COMPLETIONS, STATUS }) {
        const [succeeded, completions] = fraction(COMPLETIONS);
        const type = STATUS ?? (succeeded >= completions ? 'Complete' : 'Running');
        return { spec: { completions }, status: { succeeded, conditions: [{ type, status: 'True', reason: type }] } };
      },
    },
  ],
  description: {
    tells: /^Pods Statuses$/,
    fields(description) {
      const pods = description.value('Pods Statuses', ['status']);
      const conditions = description.entry('Completed At') && [{ type: 'Complete', status: 'True' }];
      return {
        spec: { completions: numberAt(description, 'Completions'), template: templateOf(description) },
        status: { active: countOf(pods, '(?:Active|Running)'), succeeded: countOf(pods, 'Succeeded'), conditions },
      };
    },
  },
};

function jobCounts(spec: Wire<V1JobSpec>, status: Wire<V1JobStatus>): Counts {
  return {
    ...NO_PODS,
    desired: numberOf(spec.completions) ?? 1,
    existing: numberOf(status.active) ?? 0,
    ready: numberOf(status.ready) ?? 0,
  };
}

function jobState({ conditions }: WorkloadFacts): RolloutState {
  if (conditions.Complete?.holds) return { type: 'complete' };
  return { type: conditions.Failed?.holds ? 'failed' : 'running' };
}
