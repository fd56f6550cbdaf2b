import { setMaxListeners } from 'node:events';
import type { ResolvedContext } from '../cluster/auth/kubeconfig';
import { collectionName, resourcePath } from '../cluster/collection';
import { Discovery } from '../cluster/discovery';
import { EvidenceFetcher } from '../cluster/evidence-fetcher';
import { ApiClient } from '../cluster/http/client';
import { requestLog } from '../cluster/logs/log-request';
import { PodStreams } from '../cluster/pod-streams/pod-streams';
import type { Recording } from '../cluster/recording/recording-format';
import { pace } from '../cluster/watch/pacing';
import { isOfPods } from '../cluster/watch/watch-loop';
import { Writer } from '../cluster/writer';
import type { Diagnosis } from '../core/engine/diagnose';
import type { HelmRevision } from '../core/evidence/helm-revisions';
import { ConfigHistory } from '../core/evidence/config-history';
import { summarize } from '../core/kinds/summarize';
import { InputError } from '../core/model/input-error';
import type { LoginWait } from '../core/model/login';
import type { EvidenceRequest, Observations } from '../core/model/observations';
import type { ObjectRef } from '../core/model/ref';
import { Redactor } from '../core/redact/redactor';
import { SecondPass } from '../core/redact/second-pass';
import type { JsonObject } from '../core/util/json';
import { AnswerCache } from './answer-cache';
import { ConfigReader } from './config-reader';
import { ConnectionMonitor, isFailing } from './connection-monitor';
import { NamespaceFallback } from './namespace-fallback';
import { record } from './share/record';
import type { ConnectionState, LogAccess, RecordOrder, Source, WatchState } from './source';
import { DeliveryCheck } from './stream-probe/delivery-check';
import { HeldProbes } from './stream-probe/held-probes';
import { isSettled, WatchSet } from './watch-set';

/** A cluster, kept current by watches. */
export class LiveSource implements Source {
  readonly label: string;
  homeNamespace: string;
  readonly writer: Writer;
  readonly podStreams: PodStreams;
  readonly logs: LogAccess = {
    request: (request) => requestLog(this.client, request),
    pod: async (ref) => {
      const facts = summarize(await this.object(ref));
      return facts?.type === 'pod' ? facts : undefined;
    },
    redact: (text, namespace) => this.redactor.text(text, namespace),
    redactLines: (lines, namespace) => this.redactor.lines(lines, namespace),
    secretCount: (namespace) => this.redactor.logSecretCount(namespace),
    now: () => this.client.now(),
    mayHold: () => this.watches.loops.some(({ isBrief }) => isBrief),
  };

  private readonly client: ApiClient;
  private readonly discovery: Discovery;
  private readonly redactor = new Redactor();
  private readonly secondPass = new SecondPass(this.redactor);
  private readonly answers: AnswerCache;
  private readonly configReader: ConfigReader;
  private readonly watches: WatchSet;
  private readonly connection: ConnectionMonitor;
  private readonly deliveryCheck: DeliveryCheck;
  private readonly closed = new AbortController();
  private narrowing?: NamespaceFallback;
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
    this.discovery = new Discovery(this.client);
    this.writer = new Writer(this.client);
    this.podStreams = new PodStreams(this.client);
    setMaxListeners(0, this.closed.signal);
    const configHistory = new ConfigHistory(() => this.client.now());
    const fetcher = new EvidenceFetcher(this.client, this.redactor, this.discovery, configHistory);
    this.configReader = new ConfigReader(fetcher, this.closed.signal);
    this.answers = new AnswerCache(fetcher, this.closed.signal, () => this.onLookUp());
    this.watches = new WatchSet(this.client, this.redactor, this.discovery, this.closed.signal, () =>
      this.onLoopChange(),
    );
    this.deliveryCheck = new DeliveryCheck(this.client, this.closed.signal, () => this.onLookUp());
    this.connection = new ConnectionMonitor(this.client, this.watches, {
      onChange,
      onAnswer: () => {
        void this.widen();
        void this.watches.custom.update();
      },
    });
    endpoint.host.issuer.on('wait', onChange).on('done', onChange);
    this.watches.reset(namespaces);
    void this.watches.custom.update();
    this.connection.start(this.closed.signal, () => this.homeNamespace);
  }

  get namespaces(): readonly string[] {
    return this.watches.namespaces;
  }

  contact(): ConnectionState {
    return this.connection.state();
  }

  loginWait(): LoginWait | undefined {
    return this.client.credentials.wait;
  }

  useLogin(endpoint: ResolvedContext): void {
    this.client.credentials.replace(endpoint);
    this.homeNamespace = endpoint.namespace;
    this.narrowing?.askSoon();
    if (this.narrowing && !this.namespaces.includes(this.homeNamespace)) this.watches.reset([this.homeNamespace]);
    for (const loop of this.watches.loops) if (loop.error || loop.confirmedAt === undefined) loop.reconnect();
    this.watches.custom.forgetFailures();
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
    return JSON.stringify([
      this.contact(),
      this.connection.heartbeatError?.message,
      this.loginWait(),
      this.lookUps,
      this.watches.custom.revision,
      watches,
    ]);
  }

  observations(): Observations {
    const { loops, custom } = this.watches;
    const contact = this.contact();
    const isLost = contact.state === 'lost';
    // Errors are from before the login that is under way.
    const errors = this.loginWait() ? [] : this.connection.errors(isLost);
    // Time stops with the data, or every crash loop would seem to have passed while we were away.
    const behindMs = isLost && contact.confirmedAt ? Date.now() - contact.confirmedAt : 0;
    return this.secondPass.observations({
      now: this.client.now() - behindMs,
      clockSkewMs: this.client.now() - Date.now(),
      context: this.label,
      kubeconfig: this.client.endpoint.kubeconfig,
      facts: this.watches.facts(),
      messages: errors.map((error) => error.asMessage()),
      coverage: [...this.connection.coverage(isLost), ...custom.coverage()],
      answers: this.answers.answers(),
      unanswered: this.answers.unanswered(),
      unread: errors.length > 0 ? [] : custom.gaps(),
      probes: this.probes.current(this.client.endpoint, this.deliveryCheck.current()),
      streams: loops.flatMap(({ streams }) => streams),
      journal: this.watches.journal.current(),
    });
  }

  noteDiagnosis(diagnosis: Diagnosis): void {
    if (this.contact().state === 'live') this.configReader.update(diagnosis.world.pods);
    if (this.contact().state === 'live') this.watches.journal.noteDiagnosis(diagnosis);
  }

  want(needs: readonly EvidenceRequest[]): void {
    if (this.contact().state === 'live') this.answers.want(needs);
  }

  surveyCustomKinds(maxAgeMs: number): void {
    if (this.contact().state === 'live') this.watches.custom.surveyIfOlder(maxAgeMs);
  }

  forgetAnswers(): void {
    this.answers.expire();
    this.onLookUp();
  }

  watchStates(): WatchState[] {
    return this.watches.loops.map((loop) => ({
      name: collectionName(loop.collection),
      reconnects: loop.reconnects,
      isBrief: loop.isBrief,
      refusal: loop.isRefused ? 'forbidden' : loop.error?.message,
      latest: loop.streams.at(-1),
    }));
  }

  checkDelivery(namespace: string): void {
    this.deliveryCheck.start(namespace);
  }

  async helmRevisions(namespace: string): Promise<HelmRevision[]> {
    const fetcher = new EvidenceFetcher(this.client, this.redactor, this.discovery);
    const fetched = await fetcher.fetch({ type: 'helm-revisions', namespace }, this.closed.signal);
    if ('gap' in fetched) throw new InputError(fetched.gap);
    return fetched.raw.type === 'helm-revisions' ? fetched.raw.revisions : [];
  }

  async object(ref: ObjectRef): Promise<JsonObject> {
    const kinds = await this.discovery.named(ref.kind);
    const kind = kinds.find(({ group }) => group === ref.group) ?? kinds[0];
    if (!kind) throw new InputError(`Watchglass does not read ${ref.kind} objects`);
    return this.redactor.object(
      await this.client.json(resourcePath(kind, kind.namespaced ? ref.namespace : undefined, ref.name)),
    );
  }

  record(order: RecordOrder): Promise<Recording> {
    const { client, namespaces, redactor } = this;
    const { streams, answers, journal, probes: current } = this.observations();
    const probes = order.isOfProbe ? this.probes.last(client.endpoint) : current;
    return record(client, { namespaces, redactor, streams, answers, probes, journal }, order);
  }

  close(): void {
    this.closed.abort();
    this.client.endpoint.host.issuer.off('wait', this.onChange).off('done', this.onChange);
    this.watches.stop();
    this.client.disconnect();
  }

  private onLookUp(): void {
    this.lookUps++;
    this.onChange();
  }

  private onLoopChange(): void {
    if (this.closed.signal.aborted) return;
    this.watches.followCustomKinds();
    const pods = this.watches.loops.find(isOfPods);
    // Most users may read only their own namespace.
    if (this.namespaces.length === 0 && pods?.isRefused) this.narrow();
    else this.watches.startDue();
    this.watches.noteIfLoaded();
    pace(this.watches.loops);
    this.onChange();
  }

  private narrow(): void {
    this.narrowing = new NamespaceFallback(this.client, this.closed.signal);
    this.watches.reset([this.homeNamespace]);
  }

  private async widen(): Promise<void> {
    if (!(await this.narrowing?.isOver()) || this.closed.signal.aborted) return;
    this.narrowing = undefined;
    this.watches.reset([]);
    this.forgetAnswers();
  }
}
