// What the two sources of usage share.
import * as v from 'valibot';
import { refKey, type ObjectRef } from '../model/ref';
import { refSchema } from './source';

/** Usage is an extra, so a kubelet or a metrics server that hangs must not hold up the diagnosis. */
export const USAGE_WITHIN_MS = 3000;
export const USAGE_REFRESH_MS = 30_000;

const figure = v.optional(v.pipe(v.number(), v.minValue(0)));

/** Counted since the cgroup was made, and only in periods in which it had work to do. */
const cfsSchema = v.object({ periods: figure, throttledPeriods: figure, cpuSeconds: figure });

const containerSchema = v.object({
  name: v.string(),
  /** When it was measured. */
  at: figure,
  /** The mean over the last few seconds. */
  cores: figure,
  workingSetBytes: figure,
  rssBytes: figure,
  /** The file cache within the working set. Older kubelets do not give it. */
  activeFileBytes: figure,
  cfs: v.optional(cfsSchema),
});

const volumeSchema = v.object({
  name: v.string(),
  claim: v.optional(v.string()),
  usedBytes: figure,
  availableBytes: figure,
  capacityBytes: figure,
  inodes: figure,
  inodesFree: figure,
  /** Its capacity and free space are those of a disk of the node's own. */
  isOnNodeDisk: v.optional(v.boolean()),
});

const podSchema = v.object({
  name: v.string(),
  uid: v.optional(v.string()),
  containers: v.array(containerSchema),
  /** Of the whole pod, which outlasts its containers' runs. */
  cfs: v.optional(cfsSchema),
  volumes: v.optional(v.array(volumeSchema)),
});

export const usageFields = { workload: refSchema, pods: v.array(podSchema) };

export type CfsCounters = v.InferOutput<typeof cfsSchema>;
export type ContainerUsage = v.InferOutput<typeof containerSchema>;
export type VolumeStats = v.InferOutput<typeof volumeSchema>;
export type PodUsage = v.InferOutput<typeof podSchema>;

export function usageKey({ type, workload, node = '' }: { type: string; workload: ObjectRef; node?: string }): string {
  return `${type}/${refKey(workload)}/${node}`;
}

/** A negative figure means that its source does not know it. */
export function figureOf(value: unknown, divisor = 1): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value / divisor : undefined;
}
