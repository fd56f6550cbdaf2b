import { backoffMs } from '../../core/util/backoff';

const DELAY_MS = [2000, 300_000] as const;
/** A worker that has lived this long did not die of what killed the last one. */
const HEALTHY_AFTER_MS = 60_000;

/** A worker that dies of a cluster's size would die again, and each start lists the whole cluster. */
export class RestartDelays {
  private startedAt = -Infinity;
  private repeats = 0;

  next(crashedAt: number): number {
    this.repeats = crashedAt - this.startedAt < HEALTHY_AFTER_MS ? this.repeats + 1 : 0;
    const delayMs = backoffMs(DELAY_MS, this.repeats);
    this.startedAt = crashedAt + delayMs;
    return delayMs;
  }
}
