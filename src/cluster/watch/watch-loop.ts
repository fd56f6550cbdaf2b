import { endedOnTime } from '../../core/analysis/streams/measure';
import type { StreamEnding, StreamRecord } from '../../core/model/stream';
import { backoffMs } from '../../core/util/backoff';
import { objectOf, stringOf, type JsonObject } from '../../core/util/json';
import { collectionPath, type Collection } from '../collection';
import type { ApiClient } from '../http/client';
import { isDenied, isExpired, isOverLimit, isVersionTooNew, RequestError } from '../http/errors';
import { listPages } from '../list';
import { jittered, pause } from '../pause';
import { hasEventsAfter } from './watch-events';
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
  /** A permission is rarely granted from one second to the next. */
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
/**
 * A stream proves nothing until it has lasted this long: a 410 comes inside a 200, and a server that closes at once
 * would have us spin.
 */
const MIN_USEFUL_MS = 1000;
/** After this many streams in a row that open and break, something in them cannot be got past. */
const MAX_BROKEN_STREAMS = 3;
/** A stream that fails later than this has been checked meanwhile, and may only have met a proxy's timeout. */
const STALL_WITHIN_MS = 30_000;
/** An API server that has just started denies everyone, until it has read its roles. */
const DOUBTED_DENIALS = 3;
/** A watch that has delivered within this needs no check. */
const QUIET_MS = 3000;
/** For an event that a check has seen to come by the watch too. */
const GRACE_MS = 1000;

type State =
  | { step: 'list' }
  /** Lists again and again, for a user who may not watch. */
  | { step: 'poll'; until: number }
  /** `brokenStreams` are those in a row that opened and did not last. */
  | { step: 'watch'; resourceVersion: string; brokenStreams: number };
type Outcome = { next: State; pauseMs: number };
/** A stream that has lasted is `behind` if a check has seen events that it has not brought. */
type Proof = 'unproven' | 'behind' | 'working';
type Followed = { record: StreamRecord; resourceVersion: string; error?: RequestError; proof: Proof };

/**
 * Watches are brief for a route that delivers nothing until a stream ends. Prompt headers do not end that before
 * `until`: some routes pass them on, and hold the events.
 */
export type Pacing = { watches: 'long' } | { watches: 'brief'; until: number };

/** The watch that is open, and has lasted. */
interface Following {
  record: StreamRecord;
  resourceVersion: string;
  /** Or opened, if it has not been checked yet. */
  checkedAt: number;
  abandon(): void;
}

/** Keeps a sink equal to one collection: lists, watches, resumes, and lists again when it must. */
export class WatchLoop {
  readonly streams: StreamRecord[] = [];
  /** When the sink was last known to be current. Undefined until the first list. */
  confirmedAt?: number;
  /** Why the latest attempt failed, until one succeeds. */
  error?: RequestError;
  failures = 0;
  /** Streams that were opened because the last one broke. One that lasted as long as it asked for is only renewed. */
  reconnects = 0;
  pacing: Pacing = { watches: 'long' };

  private following?: Following;
  /** A stream that was replaced runs on unheard, since how it ends is evidence. */
  private abandoned?: AbortController;
  /** Streams in a row that lasted, gave nothing, and ended in an error. */
  private stalls = 0;
  /** A check has shown that there are events after this version. */
  private behindAt?: string;
  private listMs = 0;
  private denials = { list: 0, watch: 0 };
  private readonly stopped = new AbortController();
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
    while (!this.stopped.signal.aborted) {
      this.attempt = new AbortController();
      const { signal } = this.attempt;
      const outcome: Outcome =
        state.step === 'watch' ? await this.watch(state, signal) : await this.list(state, signal);
      state = outcome.next;
      this.onChange();
      if (outcome.pauseMs > 0) await pause(outcome.pauseMs, signal);
    }
  }

  get isBrief(): boolean {
    return this.pacing.watches === 'brief';
  }

  /** The user may not list the collection, and that is no passing fault. */
  get isRefused(): boolean {
    const isSure = this.confirmedAt === undefined || this.denials.list > DOUBTED_DENIALS;
    return isSure && !!this.error && isDenied(this.error);
  }

  /** Undefined while there is no watch to check. */
  get checkedAt(): number | undefined {
    return this.isBrief ? undefined : this.following?.checkedAt;
  }

  /** Events are known to be waiting, and a new watch has not brought them either. */
  get isHeldBack(): boolean {
    const { following } = this;
    return !!following && this.isBehind(following) && Date.now() - following.record.startedAt >= QUIET_MS;
  }

  /** The server was reached at that time, so an open watch had missed nothing. */
  confirm(time: number): void {
    if (!this.following || this.isBehind(this.following)) return;
    this.confirmedAt = Math.max(time, Math.min(Date.now(), this.confirmedAt ?? 0));
  }

  /** Whether the watch is quiet only because it is dead: a second request is given events that it was not. */
  async isMissingEvents(): Promise<boolean> {
    const { following, stopped } = this;
    if (!following) return false;
    const { record, resourceVersion, checkedAt } = following;
    const { events } = record;
    following.checkedAt = performance.now();
    if (Date.now() - record.startedAt - (record.marks.at(-1)?.atMs ?? 0) < QUIET_MS) return false;
    const hasEvents = await hasEventsAfter(this.client, this.collection, resourceVersion, stopped.signal);
    // A check that failed does not count, so this watch is the next to be checked.
    if (hasEvents === undefined) following.checkedAt = checkedAt;
    if (!hasEvents) return false;
    await pause(GRACE_MS, stopped.signal);
    if (this.following !== following || record.events !== events) return false;
    this.behindAt = resourceVersion;
    return true;
  }

  /** Goes on from the same place, on a new watch. */
  replaceWatch(): void {
    this.following?.abandon();
  }

  /** Gives up on the current request or pause, and resumes at once. */
  reconnect(): void {
    this.following = undefined;
    this.attempt.abort();
  }

  stop(): void {
    this.stopped.abort();
    this.abandoned?.abort();
    this.reconnect();
  }

  private async list(state: Exclude<State, { step: 'watch' }>, signal: AbortSignal): Promise<Outcome> {
    const list = this.sink.relist();
    const started = performance.now();
    let resourceVersion = '';
    try {
      for await (const page of listPages(this.client, this.collection, signal)) {
        list.add(page.objects);
        resourceVersion = page.resourceVersion;
        this.onChange();
      }
    } catch (thrown) {
      if (signal.aborted) return { next: state, pauseMs: 0 };
      const error = RequestError.from(this.client.urlOf(collectionPath(this.collection, {})), thrown);
      this.denials.list = isDenied(error) ? this.denials.list + 1 : 0;
      const pauseMs = this.fail(error);
      const isLasting = this.isRefused || error.status === 404 || isOverLimit(error);
      return { next: state, pauseMs: isLasting ? this.tuning.deniedRetryMs : pauseMs };
    }
    list.commit();
    this.denials.list = 0;
    this.behindAt = undefined;
    this.listMs = performance.now() - started;
    this.reached();
    if (state.step === 'list' || performance.now() >= state.until)
      return { next: { step: 'watch', resourceVersion, brokenStreams: 0 }, pauseMs: 0 };
    this.failures = 0;
    return { next: state, pauseMs: this.pollPauseMs() };
  }

  /** A slow list counts towards the pause, or the view would grow stale between two. */
  private pollPauseMs(): number {
    const { pollMs } = this.tuning;
    return Math.max(pollMs / 5, pollMs - this.listMs);
  }

  private async watch(state: Extract<State, { step: 'watch' }>, signal: AbortSignal): Promise<Outcome> {
    const { record, resourceVersion, error, proof } = await this.follow(state.resourceVersion, signal);
    const hasLasted = proof !== 'unproven';
    const resume: State = {
      step: 'watch',
      resourceVersion,
      brokenStreams: proof === 'working' ? 0 : state.brokenStreams,
    };
    const relist: State = { step: 'list' };
    if (signal.aborted || !record.ending) return { next: resume, pauseMs: 0 };
    if (error && isDenied(error)) {
      const poll: State = { step: 'poll', until: performance.now() + this.tuning.deniedRetryMs };
      return { next: ++this.denials.watch > 1 ? poll : relist, pauseMs: this.pollPauseMs() };
    }
    const wasOpen = record.headersMs !== undefined;
    if (error && wasOpen) this.client.heed(error);
    const mustRelist = error && (isExpired(error) || isVersionTooNew(error));
    if (hasLasted && !mustRelist && resourceVersion === state.resourceVersion && isStall(record.ending, error)) {
      // Each of them passed for a working watch at first, which reset the count.
      this.failures = this.stalls++;
      return { next: this.stalls > 1 ? relist : resume, pauseMs: this.fail(error) };
    }
    if (hasLasted) this.stalls = 0;
    // A route that holds a stream back hands over its start and its end together.
    const wasHeld = !hasLasted && !error && record.ending.atMs >= MIN_USEFUL_MS;
    if (wasHeld) {
      this.watchWorks();
      return { next: { ...resume, brokenStreams: 0 }, pauseMs: 0 };
    }
    // An expired version is routine, and so is a cut: only a reconnect that fails is reported.
    if (hasLasted) return { next: mustRelist ? relist : resume, pauseMs: 0 };
    const brokenStreams = state.brokenStreams + Number(wasOpen);
    return {
      next: mustRelist || brokenStreams >= MAX_BROKEN_STREAMS ? relist : { ...resume, brokenStreams },
      pauseMs: this.fail(mustRelist ? undefined : error),
    };
  }

  /** Applies one stream's events, until it ends or is abandoned. */
  private async follow(from: string, signal: AbortSignal): Promise<Followed> {
    let isHeard = true;
    let proof: Proof = 'unproven';
    let proofTimer: NodeJS.Timeout | undefined;
    const { record, done } = openWatch(this.client, {
      collection: this.collection,
      query: { allowWatchBookmarks: true, resourceVersion: from },
      timeoutSeconds: this.isBrief ? BRIEF_SECONDS : Math.round(between(...this.tuning.timeoutSeconds)),
      settings: { answerWithinMs: this.isBrief ? undefined : HEADERS_WITHIN_MS },
      overdueMs: this.tuning.overdueMs,
      signal,
      onOpen: () => {
        const openedAt = Date.now();
        proofTimer = setTimeout(() => {
          if (signal.aborted) return;
          proof = this.isBehind(following) ? 'behind' : 'working';
          this.following = following;
          if (proof === 'working') this.watchWorks(openedAt);
        }, MIN_USEFUL_MS);
      },
      onEvent: (event) => {
        if (!isHeard) return;
        this.apply(event);
        const version = stringOf(objectOf(event.object.metadata).resourceVersion);
        if (version) following.resourceVersion = version;
      },
    });
    const following: Following = { record, resourceVersion: from, checkedAt: performance.now(), abandon: () => {} };
    const last = this.streams.at(-1);
    if (last && !endedOnTime({}, last)) this.reconnects++;
    this.streams.push(record);
    if (this.streams.length > KEPT_STREAMS) this.streams.shift();
    const error = await new Promise<RequestError | undefined>((resolve) => {
      void done.then(resolve);
      following.abandon = () => {
        isHeard = false;
        this.abandoned?.abort();
        this.abandoned = this.attempt;
        this.following = undefined;
        resolve(undefined);
      };
    });
    clearTimeout(proofTimer);
    this.following = undefined;
    return { record, resourceVersion: following.resourceVersion, error, proof };
  }

  private apply({ type, object }: WatchEvent): void {
    if (type === 'BOOKMARK') return;
    if (type === 'DELETED') this.sink.remove(object);
    else this.sink.upsert(object);
    this.onChange();
  }

  private isBehind({ resourceVersion }: Following): boolean {
    return resourceVersion === this.behindAt;
  }

  private watchWorks(at?: number): void {
    this.failures = this.denials.watch = 0;
    this.reached(at);
  }

  private reached(at = Date.now()): void {
    this.confirmedAt = at;
    this.error = undefined;
    this.onChange();
  }

  /** Gives the pause before the next attempt. */
  private fail(error: RequestError | undefined): number {
    this.error = error ?? this.error;
    const ceiling = backoffMs(this.tuning.backoffMs, ++this.failures);
    return Math.max(jittered(ceiling), error?.retryAfterMs ?? 0);
  }
}

export function isOfPods({ collection }: WatchLoop): boolean {
  return collection.kind.kind === 'Pod';
}

function isStall({ how, atMs }: StreamEnding, error: RequestError | undefined): boolean {
  if (!error || (how !== 'refused' && how !== 'failed')) return false;
  return atMs < STALL_WITHIN_MS || isOverLimit(error);
}

function between(low: number, high: number): number {
  return low + Math.random() * (high - low);
}
