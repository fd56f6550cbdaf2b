import { coverageOf, drawsRows, isFatal } from '../cluster/collection';
import type { ApiClient } from '../cluster/http/client';
import type { RequestError } from '../cluster/http/errors';
import { isStorageSilent, runHeartbeat, type Beat } from '../cluster/watch/heartbeat';
import { pace } from '../cluster/watch/pacing';
import { WatchChecker } from '../cluster/watch/watch-checker';
import { isOfPods, type WatchLoop } from '../cluster/watch/watch-loop';
import type { Coverage } from '../core/model/observations';
import type { ConnectionState } from './source';
import { isSettled, type WatchSet } from './watch-set';

/** The promise is 15 s; the rest is for drawing it. */
const STALE_AFTER_MS = 14_000;
/** Timers stand still while the machine sleeps, so the clock is looked at this often. */
const LOOK_MS = 1000;
/** One failed reconnect can be a load balancer's hiccup. */
const FAILURES_WHEN_LOST = 2;

interface Listener {
  /** The server has answered a heartbeat. */
  onAnswer(): void;
  onChange(): void;
}

/** Says whether the watches are current, and reconnects them after an outage. */
export class ConnectionMonitor {
  private readonly checker = new WatchChecker();
  private lastBeat?: Beat;
  private answeredAt?: number;
  private staleTimer?: NodeJS.Timeout;

  constructor(
    private readonly client: ApiClient,
    private readonly watches: WatchSet,
    private readonly listener: Listener,
  ) {}

  start(signal: AbortSignal, homeNamespace: () => string): void {
    void runHeartbeat(
      this.client,
      signal,
      () => this.readableNamespace(homeNamespace()),
      (beat) => this.onBeat(beat),
    );
    this.watchTheClock(false);
    signal.addEventListener('abort', () => clearTimeout(this.staleTimer));
  }

  get heartbeatError(): RequestError | undefined {
    return this.lastBeat?.error;
  }

  state(): ConnectionState {
    const confirmedAt = this.confirmedAt();
    const hasFailed = this.watches.loops.some((loop) => fatalError(loop) && !loop.isRefused && isFailing(loop));
    if (hasFailed || Date.now() - (confirmedAt ?? Infinity) >= STALE_AFTER_MS) return { state: 'lost', confirmedAt };
    return { state: this.watches.hasLoaded ? 'live' : 'loading' };
  }

  /** The failures that are findings, and not only gaps. */
  errors(isLost: boolean): RequestError[] {
    const errors = this.watches.loops.flatMap((loop) => (isLost || loop.isRefused ? (fatalError(loop) ?? []) : []));
    return isLost && this.heartbeatError ? [...errors, this.heartbeatError] : errors;
  }

  coverage(isLost: boolean): Coverage[] {
    return this.watches.loops
      .filter(isSettled)
      .map((loop) => coverageOf(loop.collection, isReadable(loop, isLost) ? undefined : loop.error));
  }

  private onBeat(beat: Beat): void {
    const previous = this.lastBeat;
    this.lastBeat = beat;
    if (!beat.error) {
      this.answeredAt = beat.sentAt;
      // After an outage or a sleep, a connection that looks open may be dead, and a back-off need not be sat out.
      const wasAway = previous && (previous.error || beat.sentAt - previous.sentAt > STALE_AFTER_MS);
      if (wasAway) this.reconnect();
      else for (const loop of this.watches.loops) loop.confirm(beat.sentAt);
      const { loops } = this.watches;
      pace(loops);
      void this.checker.check(loops);
      this.listener.onAnswer();
    }
    // Rules that depend on the time get their tick from this too.
    this.listener.onChange();
  }

  /** Nothing arrives to say that the view has grown old. */
  private watchTheClock(wasStale: boolean): void {
    const staleInMs = (this.confirmedAt() ?? Infinity) + STALE_AFTER_MS - Date.now();
    const isStale = staleInMs <= 0;
    this.staleTimer = setTimeout(() => this.watchTheClock(isStale), isStale ? LOOK_MS : Math.min(LOOK_MS, staleInMs));
    if (isStale && !wasStale) this.listener.onChange();
  }

  private readableNamespace(homeNamespace: string): string | undefined {
    const pods = this.watches.loops.find(
      (loop) => isOfPods(loop) && loop.confirmedAt && (!loop.error || isStorageSilent(this.lastBeat)),
    );
    return pods && (pods.collection.namespace ?? homeNamespace);
  }

  private reconnect(): void {
    for (const loop of this.watches.loops) if (!loop.isRefused) loop.reconnect();
    this.client.disconnect();
    this.watches.custom.forgetFailures();
  }

  /** The view is as old as the oldest of the watches that rows are drawn from. */
  private confirmedAt(): number | undefined {
    const times = this.watches.loops.flatMap((loop) =>
      drawsRows(loop.collection.kind) && !loop.isRefused ? (loop.confirmedAt ?? []) : [],
    );
    // Watches open from the server's cache, and so prove nothing while its etcd is away.
    if (this.answeredAt && isStorageSilent(this.lastBeat)) times.push(this.answeredAt);
    return times.length > 0 ? Math.min(...times) : undefined;
  }
}

function fatalError({ collection, error }: WatchLoop): RequestError | undefined {
  return error && isFatal(collection, error) ? error : undefined;
}

export function isFailing({ error, failures, confirmedAt }: WatchLoop): boolean {
  return !!error && (failures >= FAILURES_WHEN_LOST || !confirmedAt);
}

/** When contact is lost, the whole view says that it is old. Otherwise a kind that has fallen behind is a gap. */
function isReadable(loop: WatchLoop, isLost: boolean): boolean {
  return loop.confirmedAt !== undefined && !loop.isRefused && (isLost || !isFailing(loop));
}
