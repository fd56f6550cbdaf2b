import type { V1PodDisruptionBudget } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import { fieldsOf, type Wire } from '../model/wire';
import { numberOf, scalarOf } from '../util/json';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export interface DisruptionBudgetFacts extends OtherFacts {
  /** A number of pods or a percentage, as is `maxUnavailable`. */
  minAvailable?: string;
  maxUnavailable?: string;
  disruptionsAllowed?: number;
  currentHealthy?: number;
  desiredHealthy?: number;
  expectedPods?: number;
}

export const POD_DISRUPTION_BUDGETS: KindDefinition<DisruptionBudgetFacts> = {
  kind: 'PodDisruptionBudget',
  group: 'policy',
  plural: 'poddisruptionbudgets',
  shortName: 'pdb',
  namespaced: true,
  load: 'watched',
  summarize(raw: Wire<V1PodDisruptionBudget>, identity) {
    const spec = fieldsOf(raw.spec);
    const status = fieldsOf(raw.status);
    return {
      ...keepWhole(raw, identity),
      podSelector: spec.selector,
      minAvailable: scalarOf(spec.minAvailable),
      maxUnavailable: scalarOf(spec.maxUnavailable),
      disruptionsAllowed: numberOf(status.disruptionsAllowed),
      currentHealthy: numberOf(status.currentHealthy),
      desiredHealthy: numberOf(status.desiredHealthy),
      expectedPods: numberOf(status.expectedPods),
    };
  },
  spacedTitles: ['MIN AVAILABLE', 'MAX UNAVAILABLE', 'ALLOWED DISRUPTIONS'],
  tables: [
    {
      columns: ['ALLOWED DISRUPTIONS'],
      fits: (cells) => /^\d+$/.test(cells['ALLOWED DISRUPTIONS'] ?? ''),
      fields: (cells) => ({
        spec: { minAvailable: amountOf(cells['MIN AVAILABLE']), maxUnavailable: amountOf(cells['MAX UNAVAILABLE']) },
        status: { disruptionsAllowed: Number(cells['ALLOWED DISRUPTIONS']) },
      }),
    },
  ],
  description: {
    tells: /^Allowed disruptions$/,
    fields: (description) => ({
      spec: {
        minAvailable: description.value('Min available'),
        maxUnavailable: description.value('Max unavailable'),
        selector: selectorOf(description.value('Selector')),
      },
      status: {
        disruptionsAllowed: Number(description.value('Allowed disruptions', ['status', 'disruptionsAllowed'])),
        currentHealthy: Number(description.value('Current')),
        desiredHealthy: Number(description.value('Desired')),
        expectedPods: Number(description.value('Total')),
      },
    }),
  },
};

/** Undefined unless every term is an equality. */
function selectorOf(text = ''): object | undefined {
  const terms = text.split(',').map((term) => /^([\w./-]+)=([\w.-]*)$/.exec(term)?.slice(1) ?? []);
  return terms.every(({ length }) => length) ? { matchLabels: Object.fromEntries(terms) as object } : undefined;
}

function amountOf(cell: string | undefined): string | undefined {
  return cell === 'N/A' ? undefined : cell;
}
