import * as v from 'valibot';
import type { ObjectRef } from '../model/ref';
import { clipped } from '../util/format';
import { objectOf, objectsOf, scalarOf, stringOf, timeOf, type JsonObject } from '../util/json';
import { parseMilli } from '../util/quantity';
import type { EvidenceSource } from './source';
import { figureOf, USAGE_REFRESH_MS, USAGE_WITHIN_MS, usageFields, usageKey, type PodUsage } from './usage';

const POD_METRICS = { group: 'metrics.k8s.io', version: 'v1beta1', plural: 'pods' };

type Topic = { type: 'pod-metrics'; workload: ObjectRef };
/** `labelSelector` matches these pods, and perhaps others. */
type Request = Topic & { pods: readonly string[]; labelSelector: string };
type Metrics = Topic & { pods: PodUsage[] };

declare module '../model/observations' {
  interface EvidenceTypes {
    'pod-metrics': { request: Request; raw: Metrics; result: Metrics };
  }
}

/** The CPU and memory of a workload's pods, as `kubectl top` has them. */
export const podMetrics: EvidenceSource<'pod-metrics'> = {
  key: usageKey,
  permission: ({ workload }) => ({ verb: 'list', resource: 'pods.metrics.k8s.io', namespace: workload.namespace }),
  async fetch({ type, workload, pods, labelSelector }, api) {
    const { items } = await api.json({
      kind: POD_METRICS,
      namespace: workload.namespace,
      query: { labelSelector },
      withinMs: USAGE_WITHIN_MS,
    });
    if (!Array.isArray(items)) throw new Error('its reply is no list');
    const all = objectsOf(items).map(usageOf);
    return { type, workload, pods: all.filter(({ name }) => pods.includes(name)) };
  },
  schema: v.object({ type: v.literal('pod-metrics'), ...usageFields }),
  summarize: (metrics) => metrics,
  gap: (_, why) => `metrics API: ${why.startsWith('HTTP 404') ? 'not installed' : clipped(why, 100)}`,
  refreshMs: USAGE_REFRESH_MS,
};

function usageOf({ metadata, timestamp, containers }: JsonObject): PodUsage {
  return {
    name: stringOf(objectOf(metadata).name) ?? '',
    containers: objectsOf(containers).map(({ name, usage }) => ({
      name: stringOf(name) ?? '',
      at: timeOf(timestamp),
      cores: figureOf(parseMilli(scalarOf(objectOf(usage).cpu)), 1000),
      workingSetBytes: figureOf(parseMilli(scalarOf(objectOf(usage).memory)), 1000),
    })),
  };
}
