import * as k from './world';

/** An autoscaler of Deployment `api`, with one condition. */
export function autoscaler(condition: object, spec: object = {}) {
  const scaleTargetRef = { kind: 'Deployment', name: 'api' };
  const status = { conditions: [{ lastTransitionTime: k.ago(600), ...condition }] };
  return k.object(
    'HorizontalPodAutoscaler',
    'api',
    { scaleTargetRef, minReplicas: 1, maxReplicas: 4, ...spec },
    status,
  );
}

export const autoscalerTable = (
  targets: string,
  replicas: number,
  age = '3d',
) => `NAME   REFERENCE        TARGETS              MINPODS   MAXPODS   REPLICAS   AGE
api    Deployment/api   ${targets.padEnd(21)}1         4         ${replicas}          ${age}`;
