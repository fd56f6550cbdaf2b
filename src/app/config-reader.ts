import { setTimeout as sleep } from 'node:timers/promises';
import type { EvidenceFetcher } from '../cluster/evidence-fetcher';
import { isConfig } from '../core/analysis/config-edits';
import { MAX_CONFIG_MAPS } from '../core/evidence/config-history';
import type { PodFacts } from '../core/model/facts';

/** The pods are looked through at most this often. */
const SCAN_MS = 3000;
/** Pods that keep coming, as Jobs' do, have their ConfigMap read again at most this often. */
const REREAD_MS = 30_000;

interface Read {
  namespace?: string;
  name: string;
  /** When the newest ready pod that uses it was created. */
  podAt: number;
}

/**
 * Reads the ConfigMaps that ready pods use, one at a time, so that their history has the values of the last good start.
 * It reads one again only after a newer pod has become ready with it, so a cluster at rest costs nothing.
 */
export class ConfigReader {
  private readonly done = new Map<string, { podAt: number; at: number }>();
  private waiting?: readonly PodFacts[];
  private isBusy = false;

  constructor(
    private readonly fetcher: EvidenceFetcher,
    private readonly signal: AbortSignal,
  ) {}

  update(pods: readonly PodFacts[]): void {
    this.waiting = pods;
    if (!this.isBusy) void this.run();
  }

  private async run(): Promise<void> {
    this.isBusy = true;
    while (this.waiting && !this.signal.aborted) {
      const used = usedBy(this.waiting, this.done);
      this.waiting = undefined;
      for (const key of this.done.keys()) if (!used.has(key)) this.done.delete(key);
      for (const [key, read] of used) await this.read(key, read);
      await sleep(SCAN_MS, undefined, { ref: false });
    }
    this.isBusy = false;
  }

  private async read(key: string, { namespace, name, podAt }: Read): Promise<void> {
    const done = this.done.get(key);
    const at = performance.now();
    if (this.signal.aborted || (done && (podAt <= done.podAt || at - done.at < REREAD_MS))) return;
    this.done.set(key, { podAt, at });
    const workload = { kind: 'ConfigMap', namespace, name };
    // A failure shows as a gap once a diagnosis needs this ConfigMap.
    await this.fetcher.fetch({ type: 'config', kind: 'ConfigMap', workload, names: [name], lines: [] }, this.signal);
  }
}

function usedBy(pods: readonly PodFacts[], known: ReadonlyMap<string, unknown>): Map<string, Read> {
  const used = new Map<string, Read>();
  let room = MAX_CONFIG_MAPS - known.size;
  for (const { ref, references, ready, createdAt = 0 } of pods) {
    for (const { name } of references.filter((each) => each.kind === 'ConfigMap' && isConfig(each))) {
      const key = `${ref.namespace}/${name}`;
      if (!known.has(key) && !used.has(key) && (!ready || room-- <= 0)) continue;
      const podAt = Math.max(ready ? createdAt : 0, used.get(key)?.podAt ?? 0);
      used.set(key, { namespace: ref.namespace, name, podAt });
    }
  }
  return used;
}
