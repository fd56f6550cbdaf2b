import { setTimeout as sleep } from 'node:timers/promises';
import type { StreamRecord } from '../core/model/stream';
import { objectOf, stringOf, type JsonObject } from '../core/objects/json';
import type { ApiClient } from './client';
import { collectionPath, type Collection } from './collection';
import { isDenied, isExpired, isVersionTooNew, RequestError } from './errors';
import { listPages } from './list';
import { openWatch, type WatchEvent } from './watch-stream';

/** Where a loop's objects go. */
export interface WatchSink {
  /** Starts a list. What was there stays visible until `commit`. */
  relist(): { add(objects: JsonObject[]): void; commit(): void };
  upsert(object: JsonObject): void;
  remove(object: JsonObject): void;
}

export interface WatchTuning {
  /** Each watch asks for a random lifetime between these, so that they do not all reconnect together. */
  timeoutSeconds: readonly [number, number];
  overdueMs: number;
  backoffMs: readonly [number, number];
  /** A right is rarely granted from one second to the next. */
  deniedRetryMs: number;
  /** For a user who may list but not watch. */
  pollMs: number;
}

// Lifetimes are short because only a missed end shows a silent drop, and over 60 s to meet the commonest proxy timeout.
const TUNING: WatchTuning = {
  timeoutSeconds: [70, 90],
  overdueMs: 5000,
  backoffMs: [800, 30_000],
  deniedRetryMs: 60_000,
  pollMs: 10_000,
};
/** A healthy server answers at once, even if it has no event to send. */
const HEADERS_WITHIN_MS = 5000;
const BRIEF_SECONDS = 3;
const KEPT_STREAMS = 12;
/** A stream that ends sooner than this counts as a failure, or a server that closes at once would have us spin. */
const MIN_USEFUL_MS = 1000;

type State = { step: 'list' } | { step: 'watch'; resourceVersion: string };
type Outcome = { next: State; pauseMs: number };

/** Keeps a sink equal to one collection: lists, watches, resumes, and lists again when it must. */
export class WatchLoop {
  readonly streams: StreamRecord[] = [];
  /** When the sink was last known to be current. Undefined until the first list. */
  confirmedAt?: number;
  /** Why the latest attempt failed, until one succeeds. */
  error?: RequestError;
  failures = 0;
  reconnects = -1;
  /** Keeps each watch short, for a route that delivers nothing until a stream ends. */
  isBrief = false;

  private isOpen = false;
  private stopped = false;
  private attempt = new AbortController();

  constructor(
    private readonly client: ApiClient,
    readonly collection: Collection,
    private readonly sink: WatchSink,
    private readonly onChange: () => void,
    private readonly tuning = TUNING,
  ) {}

  /** Resolves after `stop`. */
  async run(): Promise<void> {
    let state: State = { step: 'list' };
    while (!this.stopped) {
      this.attempt = new AbortController();
      const { signal } = this.attempt;
      const outcome: Outcome =
        state.step === 'list' ? await this.list(signal) : await this.watch(state.resourceVersion, signal);
      state = outcome.next;
      this.onChange();
      if (outcome.pauseMs > 0) await sleep(outcome.pauseMs, undefined, { signal }).catch(() => {});
    }
  }

  /** The server was reached at that time, so an open watch had missed nothing. */
  confirm(time: number): void {
    if (this.isOpen) this.confirmedAt = Math.max(time, this.confirmedAt ?? 0);
  }

  /** Gives up on the current request or pause, and resumes at once. */
  reconnect(): void {
    this.isOpen = false;
    this.attempt.abort();
  }

  stop(): void {
    this.stopped = true;
    this.reconnect();
  }

  private async list(signal: AbortSignal): Promise<Outcome> {
    const list = this.sink.relist();
    let resourceVersion = '';
    try {
      for await (const page of listPages(this.client, this.collection, signal)) {
        list.add(page.objects);
        resourceVersion = page.resourceVersion;
        this.onChange();
      }
    } catch (thrown) {
      if (signal.aborted) return { next: { step: 'list' }, pauseMs: 0 };
      const error = RequestError.from(this.client.urlOf(collectionPath(this.collection, {})), thrown);
      const backoffMs = this.fail(error);
      const isLasting = isDenied(error) || error.status === 404;
      return { next: { step: 'list' }, pauseMs: isLasting ? this.tuning.deniedRetryMs : backoffMs };
    }
    list.commit();
    this.reached();
    return { next: { step: 'watch', resourceVersion }, pauseMs: 0 };
  }

  private async watch(from: string, signal: AbortSignal): Promise<Outcome> {
    let resourceVersion = from;
    const { record, done } = openWatch(this.client, {
      collection: this.collection,
      query: { allowWatchBookmarks: true, resourceVersion },
      timeoutSeconds: this.isBrief ? BRIEF_SECONDS : Math.round(between(...this.tuning.timeoutSeconds)),
      settings: { answerWithinMs: this.isBrief ? undefined : HEADERS_WITHIN_MS },
      overdueMs: this.tuning.overdueMs,
      signal,
      onOpen: () => {
        this.isOpen = true;
        this.reached();
      },
      onEvent: (event) => {
        this.apply(event);
        resourceVersion = stringOf(objectOf(event.object.metadata).resourceVersion) ?? resourceVersion;
      },
    });
    this.reconnects++;
    this.streams.push(record);
    if (this.streams.length > KEPT_STREAMS) this.streams.shift();
    const error = await done;
    this.isOpen = false;

    const resume: State = { step: 'watch', resourceVersion };
    if (signal.aborted) return { next: resume, pauseMs: 0 };
    if (error && isDenied(error)) return { next: { step: 'list' }, pauseMs: this.tuning.pollMs };
    const mustRelist = error && (isExpired(error) || isVersionTooNew(error));
    const next: State = mustRelist ? { step: 'list' } : resume;
    const wasUseful = record.headersMs !== undefined && (record.ending?.atMs ?? 0) >= MIN_USEFUL_MS;
    if (wasUseful) this.failures = 0;
    // An expired version is routine, and so is a cut: only a reconnect that fails is news.
    return { next, pauseMs: wasUseful ? 0 : this.fail(mustRelist ? undefined : error) };
  }

  private apply({ type, object }: WatchEvent): void {
    if (type === 'BOOKMARK') return;
    if (type === 'DELETED') this.sink.remove(object);
    else this.sink.upsert(object);
    this.onChange();
  }

  private reached(): void {
    this.confirmedAt = Date.now();
    this.error = undefined;
    this.onChange();
  }

  /** Gives the pause before the next attempt. */
  private fail(error: RequestError | undefined): number {
    this.error = error;
    const [first, longest] = this.tuning.backoffMs;
    const ceiling = Math.min(longest, first * 2 ** ++this.failures);
    return between(ceiling / 2, ceiling);
  }
}

function between(low: number, high: number): number {
  return low + Math.random() * (high - low);
}
