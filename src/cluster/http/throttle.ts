import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../../core/util/backoff';
import { RequestError } from './errors';
import { Gate } from './gate';

/** The lists of one namespace all fit, so the usual diagnosis never queues. */
const MAX_AT_ONCE = 16;
const MAX_RESENDS = 10;
/** A longer wait is better reported than sat out. */
const PATIENCE_MS = 20_000;
const RETRY_AFTER_MS = { least: 1000, most: 600_000 };

/** Retry-After holds seconds or a date. `now` is by the server's clock. */
export function retryAfterMs(value: string | number | undefined, now: number): number | undefined {
  const text = `${value ?? ''}`.trim();
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : text.endsWith('GMT') ? Date.parse(text) - now : NaN;
  return Number.isNaN(ms) ? undefined : Math.min(RETRY_AFTER_MS.most, Math.max(RETRY_AFTER_MS.least, ms));
}

/**
 * Bounds one client's requests, and keeps them off a URL for as long as the server has asked. Other URLs go on: an API
 * server also answers 429 for one resource whose cache is not ready.
 */
export class Throttle {
  private readonly gate = new Gate(MAX_AT_ONCE);
  private readonly holds = new Map<string, { until: number; error: RequestError }>();

  /** `request` may give up its place early, by `leave`. */
  async send<T>(
    url: string,
    { signal, mayResend }: { signal?: AbortSignal; mayResend: boolean },
    request: (leave: () => void) => Promise<T>,
  ): Promise<T> {
    let deadline: number | undefined;
    for (let resends = 0; ; resends++) {
      const leave = await this.admit(url, deadline ?? performance.now() + PATIENCE_MS, signal);
      try {
        return await request(leave);
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        this.hold(error, resends);
        const isPassing = error.status === 429 || (error.status === 503 && error.retryAfterMs !== undefined);
        if (!mayResend || !isPassing || resends === MAX_RESENDS) throw error;
        deadline ??= performance.now() + PATIENCE_MS;
      } finally {
        leave();
      }
    }
  }

  /** Takes note, if that error asks for a pause. */
  hold(error: RequestError, resends = 0): void {
    const ms =
      error.retryAfterMs ?? (error.status === 429 ? backoffMs([RETRY_AFTER_MS.least, Infinity], resends) : undefined);
    if (ms === undefined) return;
    const now = performance.now();
    for (const [url, { until }] of this.holds) if (until <= now) this.holds.delete(url);
    if (now + ms > (this.holds.get(error.url)?.until ?? 0)) this.holds.set(error.url, { until: now + ms, error });
  }

  private async admit(url: string, deadline: number, signal: AbortSignal | undefined): Promise<() => void> {
    for (;;) {
      const leave = await this.gate.enter(signal);
      const hold = this.holds.get(url);
      const waitMs = (hold?.until ?? 0) - performance.now();
      if (!hold || waitMs <= 0) return leave;
      leave();
      if (hold.until > deadline) throw hold.error;
      // Those who were turned away together do not come back together.
      await sleep(Math.ceil(waitMs * (1 + Math.random() / 5)), undefined, { signal });
    }
  }
}
