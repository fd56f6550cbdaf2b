import { describe, expect, test } from 'vitest';
import { explainText } from '../../../../src/core/engine/explain';
import type { KindDefinition } from '../../../../src/core/kinds/definition';
import { HORIZONTAL_POD_AUTOSCALERS } from '../../../../src/core/kinds/horizontal-pod-autoscaler';
import { POD_DISRUPTION_BUDGETS } from '../../../../src/core/kinds/pod-disruption-budget';
import type { OtherFacts } from '../../../../src/core/model/facts';

const AUTOSCALER = {
  target: { kind: 'Deployment', namespace: 'shop', name: 'web' },
  minReplicas: 2,
  maxReplicas: 9,
  currentReplicas: 3,
};
const SCALING = { ...AUTOSCALER, desiredReplicas: 4, conditions: { ScalingLimited: { holds: false } } };
const BUDGET = { minAvailable: '50%', maxUnavailable: undefined, disruptionsAllowed: 0 };
const COUNTED = { ...BUDGET, currentHealthy: 2, desiredHealthy: 2, expectedPods: 4 };

const CASES: [KindDefinition<OtherFacts>, [shape: string, text: string, summary: object][]][] = [
  [
    HORIZONTAL_POD_AUTOSCALERS,
    [
      [
        'a table',
        `$ kubectl get hpa -n shop
NAME   REFERENCE        TARGETS        MINPODS   MAXPODS   REPLICAS   AGE
web    Deployment/web   cpu: 95%/80%   2         9         3          5d`,
        AUTOSCALER,
      ],
      [
        'a description',
        `Name:             web
Namespace:        shop
Labels:           <none>
Reference:        Deployment/web
Min replicas:     2
Max replicas:     9
Deployment pods:  3 current / 4 desired
Conditions:
  Type            Status  Reason              Message
  ----            ------  ------              -------
  ScalingLimited  False   DesiredWithinRange  the desired count is within the acceptable range
Events:           <none>`,
        SCALING,
      ],
      [
        'JSON',
        JSON.stringify({
          apiVersion: 'autoscaling/v2',
          kind: 'HorizontalPodAutoscaler',
          metadata: { name: 'web', namespace: 'shop' },
          spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' }, minReplicas: 2, maxReplicas: 9 },
          status: { currentReplicas: 3, desiredReplicas: 4, conditions: [{ type: 'ScalingLimited', status: 'False' }] },
        }),
        SCALING,
      ],
    ],
  ],
  [
    POD_DISRUPTION_BUDGETS,
    [
      [
        'a table',
        `$ kubectl get pdb -n shop
NAME   MIN AVAILABLE   MAX UNAVAILABLE   ALLOWED DISRUPTIONS   AGE
web    50%             N/A               0                     5d`,
        BUDGET,
      ],
      [
        'a description',
        `Name:           web
Namespace:      shop
Min available:  50%
Selector:       app=web
Status:
    Allowed disruptions:  0
    Current:              2
    Desired:              2
    Total:                4
Events:                   <none>`,
        COUNTED,
      ],
      [
        'JSON',
        JSON.stringify({
          apiVersion: 'policy/v1',
          kind: 'PodDisruptionBudget',
          metadata: { name: 'web', namespace: 'shop' },
          spec: { minAvailable: '50%' },
          status: { disruptionsAllowed: 0, currentHealthy: 2, desiredHealthy: 2, expectedPods: 4 },
        }),
        COUNTED,
      ],
    ],
  ],
];

for (const [definition, shapes] of CASES) {
  describe(`a ${definition.kind}`, () => {
    test.each(shapes)('is summarized from %s', (_shape, text, summary) => {
      const { world, report, unread } = explainText(text);
      expect(world.summaries(definition, 'shop')).toMatchObject([summary]);
      expect(report).toEqual({ findings: [], gaps: [] });
      expect(unread).toBeUndefined();
    });
  });
}
