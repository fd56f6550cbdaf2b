import type { V2HorizontalPodAutoscaler } from '@kubernetes/client-node';
import type { Condition, OtherFacts } from '../model/facts';
import type { ObjectRef } from '../model/ref';
import { fieldsOf, itemsOf, type Wire } from '../model/wire';
import { numberOf, objectOf, stringOf, type JsonObject } from '../util/json';
import type { KindDefinition } from './definition';
import { conditionMessage, conditionsOf, keepWhole, namedRef } from './shared/metadata';
import { countOf } from './text/workload';

export interface AutoscalerFacts extends OtherFacts {
  /** The workload that it scales. */
  target?: ObjectRef;
  minReplicas?: number;
  maxReplicas?: number;
  currentReplicas?: number;
  desiredReplicas?: number;
  /** Its metrics against their targets, as kubectl's column has them: `cpu: 95%/70%`. */
  targets?: string;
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
  summarize(raw: Wire<V2HorizontalPodAutoscaler>, identity, kindOf) {
    const spec = fieldsOf(raw.spec);
    const status = fieldsOf(raw.status);
    const reference = fieldsOf(spec.scaleTargetRef);
    const target = namedRef(kindOf(reference), reference.name, identity.ref.namespace);
    const conditions = conditionsOf(raw);
    const { AbleToScale: able, ScalingActive: active } = conditions;
    // Scaling is disabled while the target has no replicas.
    const isInactive = active?.holds === false && active.reason !== 'ScalingDisabled';
    const failure = able?.reason === 'FailedGetScale' ? able : isInactive && active;
    return {
      ...keepWhole(raw, identity),
      statusMessages: failure ? [conditionMessage(identity, failure)] : [],
      health: (able ?? active) && { state: failure ? 'failing' : 'healthy', hasStatus: true },
      target,
      uses: target && [target],
      targets: stringOf(objectOf(status).targets) ?? utilizations(raw),
      minReplicas: numberOf(spec.minReplicas),
      maxReplicas: numberOf(spec.maxReplicas),
      currentReplicas: numberOf(status.currentReplicas),
      desiredReplicas: numberOf(status.desiredReplicas),
      conditions,
    };
  },
  tables: [
    {
      columns: ['REFERENCE', 'MAXPODS'],
      // Its targets have spaces in them, which shift the cells of a row that is not aligned.
      fits: ({ MAXPODS = '', AGE = '' }) => /^\d+$/.test(MAXPODS) && /[smhdy]$/.test(AGE),
      fields: ({ REFERENCE, MINPODS, MAXPODS, REPLICAS, TARGETS }) => ({
        spec: shownSpec(REFERENCE, MINPODS, MAXPODS),
        status: { currentReplicas: Number(REPLICAS), targets: TARGETS },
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

function utilizations({ spec, status }: Wire<V2HorizontalPodAutoscaler>): string {
  const goals = itemsOf(fieldsOf(spec).metrics).map(({ resource }) => fieldsOf(resource));
  return itemsOf(fieldsOf(status).currentMetrics)
    .flatMap(({ resource }) => {
      const { name, current } = fieldsOf(resource);
      const now = numberOf(fieldsOf(current).averageUtilization);
      const goal = numberOf(fieldsOf(goals.find((each) => each.name === name)?.target).averageUtilization);
      return now === undefined || !goal ? [] : `${stringOf(name)}: ${now}%/${goal}%`;
    })
    .join(', ');
}

function shownSpec(reference: string | undefined, min: string | undefined, max: string | undefined): JsonObject {
  const [kind, name] = reference?.split('/') ?? [];
  return { scaleTargetRef: { kind, name }, minReplicas: Number(min), maxReplicas: Number(max) };
}
