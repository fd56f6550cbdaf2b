import type { ApiClient } from '../../cluster/http/client';
import type { ProbeRecord } from '../../core/model/stream';
import { startProbe } from './run';

/** A delivery check is repeated for a later diagnosis, and forgotten in time, since the proxy may have been fixed. */
const CHECK_REUSED_MS = 60_000;
const CHECK_SHOWN_MS = 300_000;

/** Our own watches speak HTTP/1.1, and cannot see what kubectl meets on HTTP/2. A brief probe can. */
export class DeliveryCheck {
  private last?: ProbeRecord;

  constructor(
    private readonly client: ApiClient,
    private readonly signal: AbortSignal,
    private readonly onDone: () => void,
  ) {}

  start(namespace: string): void {
    if (this.ageMs() < CHECK_REUSED_MS) return;
    const { record, done } = startProbe(this.client, { namespace, durationSeconds: 0, signal: this.signal });
    this.last = record;
    void done.then(this.onDone);
  }

  current(): ProbeRecord | undefined {
    return this.ageMs() < CHECK_SHOWN_MS ? this.last : undefined;
  }

  private ageMs(): number {
    return Date.now() - (this.last?.startedAt ?? 0);
  }
}
