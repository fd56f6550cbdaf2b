import { setMaxListeners } from 'node:events';
import { ApiClient } from '../cluster/client';
import { collectionName, coverageOf, drawsRows, isFatal, resourcePath } from '../cluster/collection';
import type { RequestError } from '../cluster/errors';
import { EvidenceFetcher } from '../cluster/evidence-fetcher';
import { isStorageSilent, runHeartbeat, type Beat } from '../cluster/heartbeat';
import type { ResolvedContext } from '../cluster/kubeconfig';
import { issuer } from '../cluster/login/credential-cache';
import { requestLog } from '../cluster/logs/log-request';
import { pace } from '../cluster/pacing';
import type { Recording } from '../cluster/recording-format';
import { WatchChecker } from '../cluster/watch-checker';
import { isOfPods, type WatchLoop } from '../cluster/watch-loop';
import { Writer } from '../cluster/writer';
import { summarize } from '../core/kinds/summarize';
import { InputError } from '../core/model/input-error';
import { kindInfo } from '../core/model/kinds';
import type { LoginWait } from '../core/model/login';
import type { EvidenceRequest, Observations } from '../core/model/observations';
import type { ObjectRef } from '../core/model/ref';
import type { ProbeRecord } from '../core/model/stream';
import { Redactor } from '../core/redact/redactor';
import { SecondPass } from '../core/redact/second-pass';
import type { JsonObject } from '../core/util/json';
import { AnswerCache } from './answer-cache';
import { NamespaceFallback } from './namespace-fallback';
import { record } from './share/record';
import type { ConnectionState, LogAccess, RecordOrder, Source, WatchState } from './source';
import { HeldProbes } from './stream-probe/held-probes';
import { startProbe } from './stream-probe/run';
import { isSettled, WatchSet } from './watch-set';

/** The promise is 15 s; the rest is for drawing it. */
const STALE_AFTER_MS = 14_000;
/** Timers stand still while the machine sleeps, so the clock is looked at this often. */
const LOOK_MS = 1000;
/** One failed reconnect can be a load balancer's hiccup. */
const FAILURES_WHEN_LOST = 2;
/** A delivery check is repeated for a later diagnosis, and forgotten in time, since the proxy may have been fixed. */
const CHECK_REUSED_MS = 60_000;
const CHECK_SHOWN_MS = 300_000;

/** A cluster, kept current by watches. */
export class LiveSource implements Source {
  readonly label: string;
  homeNamespace: string;
  readonly writer: Writer;
  readonly logs: LogAccess = {
    request: (request) => requestLog(this.client, request),
    pod: async (ref) => {
      const facts = summarize(await this.object(ref));
      return facts?.type === 'pod' ? facts : undefined;
    },
    redact: (text, namespace) => this.redactor.text(text, namespace),
    now: () => this.client.now(),
    mayHold: () => this.watches.loops.some(({ isBrief }) => isBrief),
  };

  private readonly client: ApiClient;
  private readonly redactor = new Redactor();
  private readonly secondPass = new SecondPass(this.redactor);
  private readonly checker = new WatchChecker();
  private readonly answers: AnswerCache;
  private readonly watches: WatchSet;
  private readonly closed = new AbortController();
  /** An add-on that turns up later does not send the view back to loading. */
  private hasLoaded = false;
  private narrowing?: NamespaceFallback;
  private lastBeat?: Beat;
  private answeredAt?: number;
  private staleTimer?: NodeJS.Timeout;
  private deliveryCheck?: ProbeRecord;
  /** Counts what has come in apart from the watches. */
  private lookUps = 0;

  constructor(
    endpoint: ResolvedContext,
    namespaces: readonly string[],
    private readonly onChange: () => void,
    private readonly probes = new HeldProbes(),
  ) {
    this.label = endpoint.context;
    this.homeNamespace = endpoint.namespace;
    this.client = new ApiClient(endpoint);
    this.writer = new Writer(this.client);
    setMaxListeners(0, this.closed.signal);
    this.answers = new AnswerCache(new EvidenceFetcher(this.client, this.redactor), this.closed.signal, () =>
      this.onLookUp(),
    );
    this.watches = new WatchSet(this.client, this.redactor, () => this.onLoopChange());
    issuer.on('wait', onChange).on('done', onChange);
    this.watch(namespaces);
    this.watches.discoverAddOns();
    void runHeartbeat(
      this.client,
      this.closed.signal,
      () => this.readableNamespace(),
      (beat) => this.onBeat(beat),
    );
    this.watchTheClock(false);
  }

  get namespaces(): readonly string[] {
    return this.watches.namespaces;
  }

  contact(): ConnectionState {
    const { loops } = this.watches;
    const confirmedAt = this.confirmedAt();
    const hasFailed = loops.some((loop) => fatalError(loop) && !loop.isRefused && isFailing(loop));
    if (hasFailed || Date.now() - (confirmedAt ?? Infinity) >= STALE_AFTER_MS) return { state: 'lost', confirmedAt };
    return { state: this.hasLoaded ? 'live' : 'loading' };
  }

  loginWait(): LoginWait | undefined {
    return this.client.credentials.wait;
  }

  useLogin(endpoint: ResolvedContext): void {
    this.client.credentials.replace(endpoint);
    this.homeNamespace = endpoint.namespace;
    this.narrowing?.askSoon();
    if (this.narrowing && !this.namespaces.includes(this.homeNamespace)) this.watch([this.homeNamespace]);
    for (const loop of this.watches.loops) if (loop.error || loop.confirmedAt === undefined) loop.reconnect();
    this.watches.forgetFailedDiscoveries();
    this.forgetAnswers();
  }

  stamp(): string {
    const watches = this.watches.all.map(({ loop, store }) => [
      store.revision,
      isSettled(loop),
      loop.error?.message,
      loop.isRefused,
      isFailing(loop),
      loop.streams.findLast(({ ending }) => ending && ending.how !== 'clean')?.id,
      loop.isBrief,
    ]);
    return JSON.stringify([this.contact(), this.lastBeat?.error?.message, this.loginWait(), this.lookUps, watches]);
  }

  observations(): Observations {
    const { loops } = this.watches;
    const contact = this.contact();
    const isLost = contact.state === 'lost';
    const errors = loops.flatMap((loop) => (isLost || loop.isRefused ? (fatalError(loop) ?? []) : []));
    if (isLost && this.lastBeat?.error) errors.push(this.lastBeat.error);
    // They are from before the login that is under way.
    if (this.loginWait()) errors.length = 0;
    // Time stops with the data, or every crash loop would seem to have passed while we were away.
    const behindMs = isLost && contact.confirmedAt ? Date.now() - contact.confirmedAt : 0;
    const check =
      this.deliveryCheck && Date.now() - this.deliveryCheck.startedAt < CHECK_SHOWN_MS ? this.deliveryCheck : undefined;
    return this.secondPass.observations({
      now: this.client.now() - behindMs,
      clockSkewMs: this.client.now() - Date.now(),
      context: this.label,
      kubeconfig: this.client.endpoint.kubeconfig,
      // What may no longer be read can no longer be vouched for.
      facts: this.watches.all.flatMap(({ loop, store }) => (loop.isRefused ? [] : [...store.values()])),
      messages: errors.map((error) => error.asMessage()),
      coverage: loops
        .filter(isSettled)
        .map((loop) => coverageOf(loop.collection, isReadable(loop, isLost) ? undefined : loop.error)),
      answers: this.answers.answers(),
      unanswered: this.answers.unanswered(),
      probes: this.probes.current(this.client.endpoint, check),
      streams: loops.flatMap(({ streams }) => streams),
    });
  }

  want(needs: readonly EvidenceRequest[]): void {
    if (this.contact().state === 'live') this.answers.want(needs);
  }

  forgetAnswers(): void {
    this.answers.expire();
    this.onLookUp();
  }

  watchStates(): WatchState[] {
    return this.watches.loops.map((loop) => ({
      name: collectionName(loop.collection),
      reconnects: Math.max(0, loop.reconnects),
      isBrief: loop.isBrief,
      refusal: loop.isRefused ? 'forbidden' : loop.error?.message,
      latest: loop.streams.at(-1),
    }));
  }

  /** Our own watches speak HTTP/1.1, and cannot see what kubectl meets on HTTP/2. */
  checkDelivery(namespace: string): void {
    if (Date.now() - (this.deliveryCheck?.startedAt ?? 0) < CHECK_REUSED_MS) return;
    const check = startProbe(this.client, { namespace, durationSeconds: 0, signal: this.closed.signal });
    this.deliveryCheck = check.record;
    void check.done.then(() => this.onLookUp());
  }

  async object(ref: ObjectRef): Promise<JsonObject> {
    const kind = kindInfo(ref.kind);
    if (!kind) throw new InputError(`Watchglass does not read ${ref.kind} objects`);
    return this.redactor.object(await this.client.json(resourcePath(kind, ref.namespace, ref.name)));
  }

  record(order: RecordOrder): Promise<Recording> {
    const { client, namespaces, redactor } = this;
    const { streams, answers, probes: current } = this.observations();
    const probes = order.isOfProbe ? this.probes.last(client.endpoint) : current;
    return record(client, { namespaces, redactor, streams, answers, probes }, order);
  }

  close(): void {
    this.closed.abort();
    issuer.off('wait', this.onChange).off('done', this.onChange);
    clearTimeout(this.staleTimer);
    this.watches.stop();
    this.client.disconnect();
  }

  private watch(namespaces: readonly string[]): void {
    this.hasLoaded = false;
    this.watches.reset(namespaces);
  }

  private onLookUp(): void {
    this.lookUps++;
    this.onChange();
  }

  private onLoopChange(): void {
    if (this.closed.signal.aborted) return;
    this.watches.followAddOns();
    const pods = this.watches.loops.find(isOfPods);
    // Most users may read only their own namespace.
    if (this.namespaces.length === 0 && pods?.isRefused) this.narrow();
    else this.watches.startDue();
    this.hasLoaded ||= this.watches.loops.every(isSettled);
    pace(this.watches.loops);
    this.onChange();
  }

  private narrow(): void {
    this.narrowing = new NamespaceFallback(this.client, this.closed.signal);
    this.watch([this.homeNamespace]);
  }

  private async widen(): Promise<void> {
    if (!(await this.narrowing?.isOver()) || this.closed.signal.aborted) return;
    this.narrowing = undefined;
    this.watch([]);
    this.forgetAnswers();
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
      void this.widen();
      this.watches.discoverAddOns();
    }
    // Rules that depend on the time get their tick from this too.
    this.onChange();
  }

  /** Nothing arrives to say that the view has grown old. */
  private watchTheClock(wasStale: boolean): void {
    const staleInMs = (this.confirmedAt() ?? Infinity) + STALE_AFTER_MS - Date.now();
    const isStale = staleInMs <= 0;
    this.staleTimer = setTimeout(() => this.watchTheClock(isStale), isStale ? LOOK_MS : Math.min(LOOK_MS, staleInMs));
    if (isStale && !wasStale) this.onChange();
  }

  private readableNamespace(): string | undefined {
    const pods = this.watches.loops.find(
      (loop) => isOfPods(loop) && loop.confirmedAt && (!loop.error || isStorageSilent(this.lastBeat)),
    );
    return pods && (pods.collection.namespace ?? this.homeNamespace);
  }

  private reconnect(): void {
    for (const loop of this.watches.loops) if (!loop.isRefused) loop.reconnect();
    this.client.disconnect();
    this.watches.forgetFailedDiscoveries();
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

function isFailing({ error, failures, confirmedAt }: WatchLoop): boolean {
  return !!error && (failures >= FAILURES_WHEN_LOST || !confirmedAt);
}

/** When contact is lost, the whole view says that it is old. Otherwise a kind that has fallen behind is a gap. */
function isReadable(loop: WatchLoop, isLost: boolean): boolean {
  return loop.confirmedAt !== undefined && !loop.isRefused && (isLost || !isFailing(loop));
}
