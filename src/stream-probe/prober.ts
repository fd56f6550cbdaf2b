import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { collectionPath, type Collection, type Query } from '../cluster/collection';
import type { ApiClient } from '../cluster/http/client';
import { RequestError } from '../cluster/http/errors';
import type { RequestSettings } from '../cluster/http/request';
import { pause } from '../cluster/pause';
import { openWatch } from '../cluster/watch/watch-stream';
import { endTime } from '../core/analysis/streams/measure';
import { PODS } from '../core/kinds/pod';
import type { ObjectRef } from '../core/model/ref';
import type { Check, ProbeRecord, Protocol, StreamRecord, StreamTest } from '../core/model/stream';
import { watchForLag } from './lag';
import { surveyRoute } from './route';

const NO_SUCH_POD = 'metadata.name=watchglass-probe-no-such-pod';
/** Served from the server's cache: it needs no etcd, and cannot have expired. */
const FROM_CACHE = { resourceVersion: '0' };
/** What the server's timer and a busy machine may add to a stream's end. */
const OVERDUE_MS = 2500;
const LONG_PAUSE_MS = 1000;
const BLURRED_AFTER_PAUSE_MS = 600;

export interface StreamOrder {
  test: StreamTest;
  protocol: Protocol;
  timeoutSeconds: number;
  query?: Query;
  /** Watches this pod; by default, one that does not exist. */
  pod?: Omit<ObjectRef, 'kind'>;
  /** Closes the stream as soon as this holds. */
  isDone?: (stream: StreamRecord) => boolean;
}

/** Opens streams on pods and records what happens. It judges nothing, and only ever GETs. */
export class Prober {
  private readonly stopped = new AbortController();
  private readonly nothing: Collection;
  private readonly stopLagWatch: () => void;
  private lastPause = { ms: 0, endedAt: 0 };

  constructor(
    private readonly client: ApiClient,
    readonly record: ProbeRecord,
  ) {
    setMaxListeners(0, this.stopped.signal);
    this.nothing = { kind: PODS, namespace: record.namespace, fieldSelector: NO_SUCH_POD };
    this.stopLagWatch = watchForLag((ms) => this.noteLag(ms));
  }

  get signal(): AbortSignal {
    return this.stopped.signal;
  }

  stop(): void {
    this.stopLagWatch();
    this.stopped.abort();
  }

  /** Records the route, and gives the pods' version on each of several connections. */
  async survey(connections: number): Promise<string[]> {
    const { route, versions } = await surveyRoute(
      this.client,
      collectionPath(this.nothing, FROM_CACHE),
      connections,
      this.signal,
    );
    this.record.route = route;
    return versions;
  }

  /** Resolves when the stream has ended. */
  async watch({ test, protocol, timeoutSeconds, query, pod, isDone }: StreamOrder): Promise<StreamRecord> {
    const enough = new AbortController();
    const overdueMs = this.patience(OVERDUE_MS);
    const look = (): void => {
      if (isDone?.(record)) enough.abort();
    };
    const { record, done } = openWatch(this.client, {
      collection: pod
        ? { kind: PODS, namespace: pod.namespace, fieldSelector: `metadata.name=${pod.name}` }
        : this.nothing,
      query: { ...FROM_CACHE, ...query },
      test,
      timeoutSeconds,
      overdueMs,
      signal: AbortSignal.any([this.signal, enough.signal]),
      settings: {
        protocol,
        // As kubectl does; a proxy that compresses may hold events back.
        headers: { 'accept-encoding': 'gzip' },
        answerWithinMs: timeoutSeconds * 1000 + 2 * overdueMs,
        pingWithinMs: test === 'pinged' ? overdueMs : undefined,
      },
      onOpen: () => {
        this.noteRoundTrip(record);
        look();
      },
      onEvent: look,
    });
    if (!this.signal.aborted) this.record.streams.push(record);
    await done;
    this.discountPause(record);
    return record;
  }

  /** Resolves once every stream so far has sent its request. Handshakes in a burst slow each other down. */
  async connected(): Promise<void> {
    const isConnecting = ({ sentMs, ending }: StreamRecord): boolean => sentMs === undefined && !ending;
    while (!this.signal.aborted && this.record.streams.some(isConnecting)) await this.pause(10);
  }

  pause(ms: number): Promise<void> {
    return pause(ms, this.signal);
  }

  /** A list that the server cannot answer without etcd. Gives its body. */
  freshList(): Promise<string | undefined> {
    const path = collectionPath({ kind: PODS, namespace: this.record.namespace }, { limit: 1 });
    return this.check('fresh-list', path, { answerWithinMs: this.patience(3500) });
  }

  /** The start of a list of pods, if it may be read. That says nothing of the route, and is not recorded. */
  firstPodOf(pods: Collection): Promise<string | undefined> {
    const settings = { signal: this.signal, skipsQueue: true, answerWithinMs: this.patience(3500) };
    return this.client.text(collectionPath(pods, { limit: 1 }), settings).catch(() => undefined);
  }

  /** A server that has not reached the version waits 3 s, and then says so. */
  async listAtVersion(resourceVersion: string): Promise<void> {
    const query = { resourceVersion, resourceVersionMatch: 'NotOlderThan', limit: 1 };
    await this.check('version', collectionPath(this.nothing, query), { answerWithinMs: this.patience(5000) });
  }

  async upgrade(): Promise<void> {
    const headers = {
      connection: 'Upgrade',
      upgrade: 'websocket',
      'sec-websocket-version': '13',
      'sec-websocket-key': randomBytes(16).toString('base64'),
      // The server refuses a WebSocket without one.
      origin: this.client.endpoint.server.origin,
    };
    const path = collectionPath(this.nothing, { watch: true, ...FROM_CACHE, timeoutSeconds: 1 });
    await this.check('upgrade', path, { headers, answerWithinMs: this.patience(4000) });
  }

  async readiness(): Promise<void> {
    await this.check('readyz', '/readyz?verbose', { answerWithinMs: this.patience(5000) });
  }

  /** A wait that is right on loopback, stretched for this link. */
  private patience(ms: number): number {
    return ms + 6 * (this.record.route?.roundTripMs ?? 0);
  }

  private async check(name: Check['name'], path: string, settings: RequestSettings): Promise<string | undefined> {
    const started = performance.now();
    const check: Check = { name, ms: 0 };
    const body = await this.client
      .text(path, {
        ...settings,
        signal: this.signal,
        ownConnection: true,
        skipsQueue: true,
        onReply: ({ status }) => (check.status = status),
      })
      .catch((error: unknown) => void (check.detail = RequestError.from('', error).message));
    // It was we who stood still, and the answer may have been waiting.
    const wasPaused =
      this.lastPause.ms > LONG_PAUSE_MS && Date.now() - this.lastPause.endedAt < performance.now() - started;
    if (check.status === undefined && wasPaused && !this.signal.aborted) return this.check(name, path, settings);
    if (!this.signal.aborted) this.record.checks.push({ ...check, ms: Math.round(performance.now() - started) });
    return body;
  }

  /** The survey may have met a busy moment, and every age is reckoned less one round trip. */
  private noteRoundTrip({ sentMs = -Infinity, headersMs = Infinity }: StreamRecord): void {
    const { route } = this.record;
    if (route) route.roundTripMs = Math.min(route.roundTripMs, headersMs - sentMs);
  }

  private noteLag(ms: number): void {
    this.lastPause = { ms, endedAt: Date.now() };
    for (const stream of this.record.streams) this.discountPause(stream);
  }

  /** A pause blurs only an end that we read just before we noticed the pause, or soon after. */
  private discountPause(stream: StreamRecord): void {
    const { ms, endedAt } = this.lastPause;
    const afterMs = (endTime(stream) ?? NaN) - endedAt;
    if (afterMs >= -ms && afterMs < BLURRED_AFTER_PAUSE_MS) stream.lagMs = Math.max(stream.lagMs ?? 0, ms);
  }
}
