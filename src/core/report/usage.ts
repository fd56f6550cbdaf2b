// Usage in words: one row for each container's resource and each volume, from the pod that is nearest its limit.
import type { Gauge } from '../model/gauge';
import { refKey } from '../model/ref';
import { amountText, percent } from '../util/amount';
import { append } from '../util/collections';
import { counted } from '../util/format';
import type { World } from '../world/world';

const NOUNS = { cpu: 'CPU', memory: 'memory', storage: 'space', inodes: 'inodes' };
const SHARED = { node: 'the node’s disk', others: 'a shared filesystem' };
/** Below these shares, inodes and throttling are not worth a word. */
const NOTABLE = { inodes: 0.5, throttled: 0.01 };

export interface UsageRow {
  /** `app memory`, `claim orders space`. */
  label: string;
  pod: string;
  /** `29Mi of 32Mi (90%)`. */
  figures: string;
  note?: string;
  /** Of its limit, if it has one. */
  share?: number;
}

export interface UsageTable {
  title: string;
  rows: UsageRow[];
}

export function usageTables(world: World, gauges: readonly Gauge[] = []): UsageTable[] {
  const workloads = new Map(gauges.map(({ workload }) => [refKey(workload), workload]));
  return [...workloads].map(([key, workload]) => {
    const own = gauges.filter((gauge) => refKey(gauge.workload) === key);
    const alike = new Map<string, Gauge[]>();
    for (const gauge of own) append(alike, `${gauge.container}/${gauge.volume}/${gauge.resource}`, gauge);
    const highest = [...alike.values()].flatMap(
      (each) => each.sort((a, b) => (shareOf(b) ?? 0) - (shareOf(a) ?? 0) || b.used - a.used)[0] ?? [],
    );
    const read = new Set(own.map(({ pod }) => pod)).size;
    const running = world.podsOf(workload).filter(({ phase, deletedAt }) => phase === 'Running' && !deletedAt).length;
    const pods = read < running ? `${read} of ${running} pods` : counted(read, 'pod');
    return {
      title: `Usage of ${workload.name}${read > 1 ? `, the highest in ${pods}` : running > 1 ? `, in ${pods}` : ''}`,
      rows: highest.filter((each) => each.resource !== 'inodes' || (shareOf(each) ?? 0) >= NOTABLE.inodes).map(rowOf),
    };
  });
}

export function usageLines({ title, rows }: UsageTable): string[] {
  const width = Math.max(...rows.map(({ label }) => label.length));
  return [
    `${title}:`,
    ...rows.map(({ label, figures, note }) => `  ${label.padEnd(width)}  ${figures}${note ? `, ${note}` : ''}`),
  ];
}

function shareOf({ used, limit }: Gauge): number | undefined {
  return limit ? used / limit : undefined;
}

function rowOf(gauge: Gauge): UsageRow {
  const { pod, container, volume, claim, resource, used, limit, throttledShare = 0, sharedWith } = gauge;
  const isThrottled = throttledShare >= NOTABLE.throttled;
  const against = limit ? ` of ${amountText(resource, limit)} (${percent(used / limit)})` : ', no limit';
  return {
    label: `${container ?? (claim ? `claim ${claim}` : `volume ${volume}`)} ${NOUNS[resource]}`,
    pod,
    figures: amountText(resource, used) + against,
    note: isThrottled
      ? `throttled in ${percent(throttledShare)} of periods since its start`
      : sharedWith && `of ${SHARED[sharedWith]}`,
    share: shareOf(gauge),
  };
}
