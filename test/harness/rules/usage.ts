// Figures as the sources keep them, for the pods of Deployment `api`.
import * as k from './world';

export const MI = 2 ** 20;
export const API = { kind: 'Deployment', namespace: k.NS, name: 'api' };

export const limitedTo = (limits: object, more: object = {}) => ({ resources: { limits }, ...more });
export const throttled = (throttledPeriods: number, periods = 1000) => ({ cfs: { periods, throttledPeriods } });

export const usageOf = (name: string, container?: object, more: object = {}) => ({
  name,
  containers: container ? [{ name: 'main', at: k.NOW - 5000, ...container }] : [],
  ...more,
});

export const fromKubelet = (...pods: any[]) => ({ type: 'kubelet-stats', workload: API, node: 'n1', pods }) as const;
export const fromMetrics = (...pods: any[]) => ({ type: 'pod-metrics', workload: API, pods }) as const;

/** Deployment `api`, whose one pod `a` has been ready for an hour. */
export function serving(container: object, answer: any, { state = {}, spec = {}, others = [] }: any = {}) {
  const pod = k.pod('a', { ...k.running(3600), ...state }, { container, spec });
  return k.diagnose([...k.settled(), pod, ...others], { answers: [answer] });
}
