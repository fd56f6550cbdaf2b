import * as v from 'valibot';
import { messageOf } from '../model/input-error';
import type { ObjectRef } from '../model/ref';
import { clipped } from '../util/format';
import { objectOf, objectsOf, stringOf, timeOf, type JsonObject } from '../util/json';
import type { ApiGet, EvidenceSource } from './source';
import {
  figureOf,
  USAGE_REFRESH_MS,
  USAGE_WITHIN_MS,
  usageFields,
  usageKey,
  type CfsCounters,
  type PodUsage,
} from './usage';

const SERIES: Partial<Record<string, keyof Cgroup>> = {
  cpu_cfs_periods_total: 'periods',
  cpu_cfs_throttled_periods_total: 'throttledPeriods',
  cpu_usage_seconds_total: 'cpuSeconds',
  memory_total_active_file_bytes: 'activeFileBytes',
};
const SAMPLE = /^container_(\w{1,40})\{(.{1,4000})\} (\S{1,40})(?: (\d{1,20}))?$/gm;
const LABEL = /(?:^|,)(\w+)="([^"]*)"/g;

type Cgroup = CfsCounters & { activeFileBytes?: number };
type Topic = { type: 'kubelet-stats'; workload: ObjectRef; node: string };
/** Throttling and file cache matter only beside a limit, so without one the largest reply is not asked for. */
type Request = Topic & { pods: readonly string[]; hasLimits: boolean };
/** `throttlingGap` is why the counters of throttling were not read. */
type Stats = Topic & { pods: PodUsage[]; throttlingGap?: string };

declare module '../model/observations' {
  interface EvidenceTypes {
    'kubelet-stats': { request: Request; raw: Stats; result: Stats };
  }
}

/** One kubelet's figures for a workload's pods. Its replies cover other teams' pods too, of which nothing is kept. */
export const kubeletStats: EvidenceSource<'kubelet-stats'> = {
  key: usageKey,
  permission: () => ({ verb: 'get', resource: 'nodes/proxy' }),
  async fetch(request, api) {
    const { type, workload, node, hasLimits } = request;
    const proxied = (path: string): ApiGet => ({
      kind: { group: '', plural: 'nodes' },
      name: node,
      subresource: `proxy/${path}`,
      accept: '*/*',
      withinMs: USAGE_WITHIN_MS,
    });
    const [summary, cadvisor] = await Promise.allSettled([
      api.json(proxied('stats/summary')),
      hasLimits ? api.text(proxied('metrics/cadvisor')) : '',
    ]);
    if (summary.status === 'rejected') throw summary.reason;
    if (!Array.isArray(summary.value.pods)) throw new Error('its summary has no pods');
    const cgroups = cgroupsIn(cadvisor.status === 'fulfilled' ? cadvisor.value : '', request);
    const throttlingGap =
      cadvisor.status === 'rejected' ? kubeletStats.gap(request, messageOf(cadvisor.reason)) : undefined;
    return { type, workload, node, pods: podsIn(summary.value, cgroups, request), throttlingGap };
  },
  schema: v.object({
    type: v.literal('kubelet-stats'),
    node: v.string(),
    ...usageFields,
    throttlingGap: v.optional(v.string()),
  }),
  maskAgain: (stats, mask) => ({
    ...stats,
    throttlingGap: stats.throttlingGap && mask.lines([stats.throttlingGap], undefined)[0],
  }),
  summarize: (stats) => stats,
  gap: ({ node }, why) => (why === 'forbidden' ? 'nodes/proxy: forbidden' : `kubelet of ${node}: ${clipped(why, 100)}`),
  refreshMs: USAGE_REFRESH_MS,
};

function podsIn(summary: JsonObject, cgroups: ReadonlyMap<string, Cgroup>, request: Request): PodUsage[] {
  const { fs, runtime } = objectOf(summary.node);
  const disks = [fs, objectOf(runtime).imageFs].map(objectOf);
  const running = objectsOf(summary.pods).flatMap(({ podRef, containers, volume }) => {
    const { name, namespace, uid } = objectOf(podRef);
    if (namespace !== request.workload.namespace || typeof name !== 'string' || !request.pods.includes(name)) return [];
    return {
      name,
      uid: stringOf(uid),
      cfs: cfsOf(cgroups.get(`${name}/`)),
      containers: objectsOf(containers).map(({ name: container, cpu, memory }) => ({
        name: stringOf(container) ?? '',
        at: timeOf(objectOf(memory).time ?? objectOf(cpu).time),
        cores: figureOf(objectOf(cpu).usageNanoCores, 1e9),
        workingSetBytes: figureOf(objectOf(memory).workingSetBytes),
        rssBytes: figureOf(objectOf(memory).rssBytes),
        activeFileBytes: cgroups.get(`${name}/${stringOf(container)}`)?.activeFileBytes,
        cfs: cfsOf(cgroups.get(`${name}/${stringOf(container)}`)),
      })),
      volumes: objectsOf(volume).map((each) => ({
        name: stringOf(each.name) ?? '',
        claim: stringOf(objectOf(each.pvcRef).name),
        usedBytes: figureOf(each.usedBytes),
        availableBytes: figureOf(each.availableBytes),
        capacityBytes: figureOf(each.capacityBytes),
        inodes: figureOf(each.inodes),
        inodesFree: figureOf(each.inodesFree),
        isOnNodeDisk: disks.some((disk) => isSameDisk(each, disk)) || undefined,
      })),
    };
  });
  // The summary leaves out a pod in which no container runs, but its cgroup is still there.
  const stopped = request.pods.flatMap((name) => {
    const cfs = cfsOf(cgroups.get(`${name}/`));
    return cfs && !running.some((pod) => pod.name === name) ? { name, cfs, containers: [] } : [];
  });
  return [...running, ...stopped];
}

function cfsOf({ periods, throttledPeriods, cpuSeconds }: Cgroup = {}): CfsCounters | undefined {
  return periods === undefined ? undefined : { periods, throttledPeriods, cpuSeconds };
}

/** The summary names no devices. The two are measured up to two minutes apart, so their free space differs a little. */
function isSameDisk(volume: JsonObject, disk: JsonObject): boolean {
  const capacity = figureOf(disk.capacityBytes);
  const apart = Math.abs((figureOf(volume.availableBytes) ?? NaN) - (figureOf(disk.availableBytes) ?? NaN));
  return !!capacity && volume.capacityBytes === capacity && apart < capacity / 10;
}

/** By `POD/CONTAINER`, where the pod's own cgroup has no container. */
function cgroupsIn(text: string, { workload, pods }: Request): Map<string, Cgroup> {
  const cgroups = new Map<string, Cgroup>();
  const latest = new Map<string, number>();
  for (const [, metric = '', labels = '', value, time = '0'] of text.matchAll(SAMPLE)) {
    const field = SERIES[metric];
    if (!field || !labels.includes(`namespace="${workload.namespace}"`)) continue;
    const label = new Map([...labels.matchAll(LABEL)].map(([, name, said]) => [name, said]));
    // The sandbox has no container name either, but has an image.
    const isSandbox = !label.get('container') && !!label.get('image');
    if (!pods.includes(label.get('pod') ?? '') || isSandbox || (label.get('cpu') ?? 'total') !== 'total') continue;
    const key = `${label.get('pod')}/${label.get('container') ?? ''}`;
    // A run that has just ended is still listed beside the next.
    if (Number(time) < (latest.get(key) ?? 0)) continue;
    latest.set(key, Number(time));
    cgroups.set(key, { ...cgroups.get(key), [field]: figureOf(Number(value)) });
  }
  return cgroups;
}
