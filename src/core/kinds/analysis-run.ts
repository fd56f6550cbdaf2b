import type { ObjectHealth, OtherFacts } from '../model/facts';
import { objectOf, objectsOf, stringOf } from '../util/json';
import { customResource } from './shared/custom-resource';

export interface AnalysisRunFacts extends OtherFacts {
  /** A Rollout keeps its failed runs after a later success, so those have no `health`. */
  outcome?: ObjectHealth;
  /** What the metric that failed last measured, and what it had to. */
  measurement?: string;
}

export const ANALYSIS_RUNS = customResource<AnalysisRunFacts>(
  'argoproj.io/v1alpha1',
  'AnalysisRun',
  { follows: 'Rollout' },
  (raw, { health, owner, uses = [] }) => {
    const hasFailed = ({ phase }: { phase?: unknown }): boolean => phase === 'Failed' || phase === 'Error';
    const result = objectsOf(objectOf(raw.status).metricResults).find(hasFailed);
    const last = objectsOf(result?.measurements).findLast(hasFailed);
    const metric = objectsOf(objectOf(raw.spec).metrics).find(({ name }) => name === result?.name) ?? {};
    const limits = ['successCondition', 'failureCondition'].flatMap((key) =>
      stringOf(metric[key]) ? `; its ${key} is ${stringOf(metric[key])}` : [],
    );
    const found = stringOf(last?.message) ?? (stringOf(last?.value) && `it measured ${stringOf(last?.value)}`);
    return {
      outcome: health,
      measurement: found && `Metric ${stringOf(result?.name)}: ${found}${limits.join('')}`,
      ...(owner?.kind === 'Rollout' && { health: undefined, statusMessages: [], uses: [...uses, owner] }),
    };
  },
);
