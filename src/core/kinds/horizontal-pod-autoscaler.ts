import type { V2HorizontalPodAutoscaler } from '@kubernetes/client-node';
import type { Condition, OtherFacts } from '../model/facts';
import type { ObjectRef } from '../model/ref';
import { fieldsOf, type Wire } from '../model/wire';
import { numberOf, type JsonObject } from '../util/json';
import type { KindDefinition } from './definition';
import { conditionsOf, keepWhole, namedRef } from './shared/metadata';
import { countOf } from './text/workload';

export interface AutoscalerFacts extends OtherFacts {
  /** The workload that it scales. */
  target?: ObjectRef;
  minReplicas?: number;
  maxReplicas?: number;
  currentReplicas?: number;
  desiredReplicas?: number;
  conditions: Readonly<Partial<Record<string, Condition>>>;
}

export const HORIZONTAL_POD_AUTOSCALERS: KindDefinition<AutoscalerFacts> = {
  kind: 'HorizontalPodAutoscaler',
  group: 'autoscaling',
  version: 'v2',
  plural: 'horizontalpodautoscalers',
  shortName: 'hpa',
  namespaced: true,
  load: 'watched',
  isUnjudged: true,
  summarize(raw: Wire<V2HorizontalPodAutoscaler>, identity, kindOf) {
    const spec = fieldsOf(raw.spec);
    const status = fieldsOf(raw.status);
    const target = fieldsOf(spec.scaleTargetRef);
    return {
      ...keepWhole(raw, identity),
      target: namedRef(kindOf(target), target.name, identity.ref.namespace),
      minReplicas: numberOf(spec.minReplicas),
      maxReplicas: numberOf(spec.maxReplicas),
      currentReplicas: numberOf(status.currentReplicas),
      desiredReplicas: numberOf(status.desiredReplicas),
      conditions: conditionsOf(raw),
    };
  },
  tables: [
    {
      columns: [],
      // Its targets have spaces in them, which shift the cells of a row that is not aligned.
      fits: ({ MAXPODS = '', AGE = '' }) => /^\d+$/.test(MAXPODS) && /[smhdy]$/.test(AGE),
      fields: ({ REFERENCE, MINPODS, MAXPODS, REPLICAS }) => ({
        spec: shownSpec(REFERENCE, MINPODS, MAXPODS),
        status: { currentReplicas: Number(REPLICAS) },
      }),
    },
  ],
  description: {
    tells: /^Max replicas$/,
    fields(description) {
      const reference = description.value('Reference', ['spec', 'scaleTargetRef']);
      const pods = description.value(`${reference?.split('/')[0]} pods`, ['status']);
      return {
        spec: shownSpec(reference, description.value('Min replicas'), description.value('Max replicas')),
        status: {
          currentReplicas: countOf(pods, 'current'),
          desiredReplicas: countOf(pods, 'desired'),
          conditions: description.conditions(),
        },
      };
    },
  },
};

function shownSpec(reference: string | undefined, min: string | undefined, max: string | undefined): JsonObject {
  const [kind, name] = reference?.split('/') ?? [];
  return { scaleTargetRef: { kind, name }, minReplicas: Number(min), maxReplicas: Number(max) };
}
