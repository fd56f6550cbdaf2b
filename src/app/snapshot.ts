import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { collectionsFor, coverageOf, isFatal, type Collection } from '../cluster/collection';
import { Discovery } from '../cluster/discovery';
import { EvidenceFetcher } from '../cluster/evidence-fetcher';
import type { ApiClient } from '../cluster/http/client';
import { RequestError } from '../cluster/http/errors';
import { OneShotClient } from '../cluster/http/one-shot-client';
import { NO_ANSWER } from '../cluster/http/request';
import { listPages } from '../cluster/list';
import { FORMAT, VERSION, type Recording } from '../cluster/recording/recording-format';
import { deliveryOf, setOf } from '../core/analysis/streams/measure';
import { Diagnosis } from '../core/engine/diagnose';
import { undiscovered, unreadKinds } from '../core/evidence/list';
import { sourceOf, topicKey } from '../core/evidence/sources';
import { SECRETS } from '../core/kinds/core-group';
import { ADD_ONS, KINDS } from '../core/kinds/index';
import { refOf, summarize } from '../core/kinds/summarize';
import type { Facts } from '../core/model/facts';
import { isProblem } from '../core/model/finding';
import type { KindInfo, ServedKind } from '../core/model/kinds';
import type { EvidenceRequest, EvidenceResult, RawEvidence } from '../core/model/observations';
import { CLUSTER, refKey } from '../core/model/ref';
import type { ProbeRecord, StreamRecord } from '../core/model/stream';
import { Redactor } from '../core/redact/redactor';
import { SecondPass } from '../core/redact/second-pass';
import { counted } from '../core/util/format';
import type { JsonObject } from '../core/util/json';
import { sharing } from '../core/util/structural-sharing';
import type { Scope } from '../core/world/scope';
import { World } from '../core/world/world';
import { MAX_NEEDS, MAX_NEEDS_AT_ONCE, OVER_BUDGET } from './need-limits';
import { afterSecondPass, observationsOf } from './recorded';
import { startProbe, type ProbeRun } from './stream-probe/run';
import { kindsToSurvey, servedAddOns, survey } from './survey';
import { isNoNamesake } from './target';

/** An answer can raise a further need: each namespace that a chain enters takes about three rounds. */
const MAX_ROUNDS = 12;
/** A request that takes longer lets the next one start, so that a dead node's logs do not hold up the others. */
const SLOW_NEED_MS = 2000;
/** For one object, besides the kinds that its faults point at. */
const MAX_KINDS_FOR_TARGET = 40;
const NOT_ANSWERED = 'Some logs and details were not read, because requests for them got no answer';

export interface Snapshot {
  diagnosis: Diagnosis;
  /** Holds the objects only if it is for saving. */
  recording: Recording;
}

export interface SnapshotOptions {
  /** Keeps the objects, times some watches, and reads what the target's whole namespace needs. */
  isForSaving?: boolean;
  /** What to read for a scope that names no namespace. All, by default. */
  namespaces?: readonly string[];
  redactor?: Redactor;
  /** One that has already been asked. */
  discovery?: Discovery;
  /** The target's, which may be one that is otherwise not listed. */
  targetKind?: KindInfo;
  /** Already measured. */
  probes?: readonly ProbeRecord[];
  /** Read earlier, to stand in for those that the node no longer has. */
  logs?: readonly Extract<EvidenceResult, { type: 'log' }>[];
  signal?: AbortSignal;
  onProgress?: (doing: string) => void;
}

export function emptyRecording(scope: Scope, context?: string): Recording {
  return {
    format: FORMAT,
    version: VERSION,
    savedAt: new Date().toISOString(),
    context,
    scope,
    coverage: [],
    objects: [],
    answers: [],
    unanswered: [],
    clientErrors: [],
    streams: [],
    probes: [],
  };
}

/** Reads a scope once, and whatever more the rules ask for. */
export function takeSnapshot(client: ApiClient, scope: Scope, options: SnapshotOptions = {}): Promise<Snapshot> {
  const { signal } = options;
  // Every list listens to it at once.
  if (signal) setMaxListeners(0, signal);
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // Not every request takes a signal, and a cancel must not wait for one that hangs.
    signal?.addEventListener('abort', () => reject(signal.reason));
    const reader = new SnapshotReader(client, scope, options);
    reader
      .read()
      .then(resolve, reject)
      .finally(() => reader.client.disconnect());
  });
}

class SnapshotReader {
  readonly client: OneShotClient;
  private readonly redactor: Redactor;
  private readonly secondPass: SecondPass;
  private readonly discovery: Discovery;
  private readonly fetcher: EvidenceFetcher;
  private readonly namespaces: readonly string[];
  private readonly facts: Facts[] = [];
  private readonly asked = new Set<string>();
  private readonly recording: Recording;
  /** Custom kinds that were over the budget. A rule may yet ask for one. */
  private unread: KindInfo[] = [];
  private discoveryFailure?: RequestError;
  private repliesToNeeds = 0;
  private targetRefusal?: Recording['clientErrors'][number];

  constructor(
    client: ApiClient,
    private readonly scope: Scope,
    private readonly options: SnapshotOptions,
  ) {
    this.recording = emptyRecording(scope, client.endpoint.context);
    this.redactor = options.redactor ?? new Redactor();
    this.secondPass = new SecondPass(this.redactor);
    this.namespaces = scope.namespace ? [scope.namespace] : (options.namespaces ?? []);
    this.client = new OneShotClient(client, this.namespaces[0] ?? client.endpoint.namespace);
    this.discovery = options.discovery ?? new Discovery(this.client);
    this.fetcher = new EvidenceFetcher(this.client, this.redactor, this.discovery);
    if (this.namespaces.length > 1) this.recording.namespaces = [...this.namespaces];
    this.recording.probes.push(...(options.probes ?? []));
  }

  async read(): Promise<Snapshot> {
    const { namespace } = this.scope;
    const collections = collectionsFor(this.namespaces).map((each) =>
      namespace && each.kind.kind === 'Namespace' ? { ...each, fieldSelector: `metadata.name=${namespace}` } : each,
    );
    const check = this.checkDelivery();
    const isEvents = ({ kind }: Collection): boolean => kind.kind === 'Event';
    const [served] = await Promise.all([
      this.listOtherKinds(),
      ...collections.filter((each) => !isEvents(each)).map((each) => this.list(each)),
    ]);
    // The redactor has seen the specs by now. A server that answered nothing is not worth another wait.
    if (this.recording.coverage.some(({ state }) => state !== 'failed')) {
      await Promise.all(collections.filter(isEvents).map((each) => this.list(each)));
    }
    if (served instanceof RequestError && this.recording.clientErrors.length === 0) this.discoveryFailure = served;
    if (check) await this.keepProbe(check);
    this.recording.savedAt = new Date(this.client.now()).toISOString();
    this.recording.coverage.sort((a, b) => a.kind.localeCompare(b.kind));

    if (this.options.targetKind === SECRETS) await this.answerRound([{ type: 'list', kind: SECRETS.kind, namespace }]);
    let diagnosis = await this.answer(this.scope);
    // Whoever opens it sees the target's neighbours too. The target has had the first call on the budget.
    if (this.options.isForSaving && this.scope.target) diagnosis = await this.answer({ namespace });
    const { lost } = this.client;
    if (lost && !this.recording.clientErrors.some(({ text }) => text.endsWith(lost.message))) {
      this.recording.clientErrors.push({ url: lost.url, text: lost.asMessage().text });
      diagnosis = this.diagnose();
    }
    diagnosis = this.vouchedFor(diagnosis);
    const held = new Set(this.recording.objects.map((object) => refOf(object)?.kind));
    if (Array.isArray(served))
      this.recording.kinds = served.filter(({ kind }) => held.has(kind) && !KINDS.some((each) => each.kind === kind));
    return { diagnosis, recording: afterSecondPass(this.recording, this.facts, this.secondPass) };
  }

  /** Is the rollout stuck, or only the view of it? */
  private checkDelivery(): ProbeRun | undefined {
    const { isForSaving } = this.options;
    if (this.recording.probes.length > 0 || !(this.scope.target?.namespace || isForSaving)) return undefined;
    const signal = this.orCancelled(this.client.signal);
    return startProbe(this.client, { namespace: this.client.namespace, durationSeconds: 0, signal });
  }

  /** Watches that stall because the server has frozen say nothing about the route. */
  private async keepProbe({ record, done }: ProbeRun): Promise<void> {
    await done;
    const isPrompt = (stream: StreamRecord): boolean => deliveryOf(setOf(record), stream)?.state === 'prompt';
    const isInDoubt =
      !!record.failure || !record.streams.every(isPrompt) || record.checks.some(({ status }) => !status);
    if (isInDoubt && this.recording.clientErrors.length === 0) await this.client.check(Date.now() - record.startedAt);
    if (!this.client.lost) this.recording.probes.push(record);
  }

  private orCancelled(own: AbortSignal): AbortSignal {
    return AbortSignal.any([own, this.options.signal ?? own]);
  }

  private async answer(scope: Scope): Promise<Diagnosis> {
    for (let round = 0; ; round++) {
      const diagnosis = this.diagnose();
      const needs = diagnosis.needs(scope).filter((need) => !this.asked.has(topicKey(need)));
      if (needs.length === 0 || round === MAX_ROUNDS) return diagnosis;
      const first = needs.filter((need) => !sourceOf(need).isAskedLast);
      await this.answerRound(first.length > 0 && round < MAX_ROUNDS - 1 ? first : needs);
    }
  }

  private diagnose(): Diagnosis {
    const { kubeconfig, flags } = this.client.endpoint;
    this.recording.unread = this.customGaps();
    const observations = this.secondPass.observations(observationsOf(this.recording, this.facts));
    return new Diagnosis(new World({ ...observations, kubeconfig, flags }));
  }

  private customGaps(): string[] {
    if (this.discoveryFailure) return [undiscovered(this.discoveryFailure.message)];
    const listed = new Set(this.recording.coverage.map(({ kind }) => kind));
    return unreadKinds(this.unread.filter(({ kind }) => !listed.has(kind) || this.namespaces.length > 1));
  }

  /** Healthy pods do not make a healthy rollout, so a target that we may not read cannot pass. */
  private vouchedFor(diagnosis: Diagnosis): Diagnosis {
    if (!this.targetRefusal || diagnosis.report(this.scope).findings.some(isProblem)) return diagnosis;
    this.recording.clientErrors.push(this.targetRefusal);
    return this.diagnose();
  }

  /** Those that are not in every cluster, and the target's. */
  private async listOtherKinds(): Promise<ServedKind[] | RequestError> {
    const { target } = this.scope;
    const { targetKind, isForSaving, signal } = this.options;
    const answer = await this.discovery.kinds();
    const served = answer instanceof RequestError ? [] : answer.filter((kind) => isNoNamesake(target, kind));
    const kinds = servedAddOns(served);
    // Where the server will not say what it serves, the list of the target's kind tells why.
    if (answer instanceof RequestError) kinds.push(...(ADD_ONS.find(([{ kind }]) => kind === target?.kind) ?? []));
    if (targetKind && targetKind !== SECRETS && ![...KINDS, ...kinds].some(({ kind }) => kind === targetKind.kind))
      kinds.push(targetKind);
    const others = kindsToSurvey(served).filter(
      ({ kind, namespaced }) => kind !== targetKind?.kind && (namespaced || this.namespaces.length === 0),
    );
    const overBudget = target && !isForSaving ? others.splice(MAX_KINDS_FOR_TARGET) : [];
    const keepAll = (objects: JsonObject[]): void =>
      objects.forEach((each) => this.keep(this.redactor.firstPass(each)));
    const [{ coverage, unread }] = await Promise.all([
      survey(this.client, collectionsFor(this.namespaces, others), keepAll, signal),
      ...collectionsFor(this.namespaces, kinds).map((each) => this.list(each)),
    ]);
    this.recording.coverage.push(...coverage);
    this.unread = [...overBudget, ...unread];
    return answer;
  }

  private async list(collection: Collection): Promise<void> {
    this.options.signal?.throwIfAborted();
    try {
      for await (const { objects } of listPages(this.client, collection, this.options.signal)) {
        for (const object of objects) this.keep(this.redactor.firstPass(object));
        this.options.onProgress?.(`read ${counted(this.facts.length, 'object')}`);
      }
      this.recording.coverage.push(coverageOf(collection));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.recording.coverage.push(coverageOf(collection, error));
      // A server that answers other requests is not unreachable, so the list is only a gap.
      if (error.code === NO_ANSWER && !this.client.lost) return;
      const refusal = { url: error.url, text: error.asMessage().text };
      if (collection.kind.kind === this.scope.target?.kind) this.targetRefusal = refusal;
      // The pods' failure tells it best, and comes first.
      if (isFatal(collection, error))
        this.recording.clientErrors[collection.kind.kind === 'Pod' ? 'unshift' : 'push'](refusal);
    }
  }

  private keep(object: JsonObject): void {
    const facts = summarize(object);
    if (facts) this.facts.push(sharing(facts, this.facts.at(-1)));
    if (this.options.isForSaving) this.recording.objects.push(object);
  }

  private async answerRound(needs: EvidenceRequest[]): Promise<void> {
    const round = new AbortController();
    const started: Promise<void>[] = [];
    const startEach = async (): Promise<void> => {
      for (let need = needs.shift(); need; need = needs.shift()) {
        this.options.signal?.throwIfAborted();
        const answered = this.answerNeed(need, round);
        started.push(answered);
        await Promise.race([answered, sleep(SLOW_NEED_MS, undefined, { ref: false })]);
      }
    };
    await Promise.all(Array.from({ length: MAX_NEEDS_AT_ONCE }, startEach));
    await Promise.all(started);
  }

  private async answerNeed(need: EvidenceRequest, round: AbortController): Promise<void> {
    this.options.onProgress?.('reading logs and details');
    const topic = topicKey(need);
    this.asked.add(topic);
    if (this.asked.size > MAX_NEEDS) {
      this.recording.unanswered.push({ topic, why: OVER_BUDGET });
      return;
    }
    const repliesBefore = this.repliesToNeeds;
    const fetched = await this.fetcher.fetch(need, this.orCancelled(round.signal));
    if ('raw' in fetched) {
      this.repliesToNeeds++;
      return this.keepEvidence(fetched.raw);
    }
    const { gap, error } = fetched;
    const earlier = this.options.logs?.find((log) => topicKey(log) === topic);
    if (earlier) this.recording.answers.push(earlier);
    else this.recording.unanswered.push({ topic, why: round.signal.aborted || this.client.lost ? NOT_ANSWERED : gap });
    if (!(error instanceof RequestError)) return;
    if (error.status) this.repliesToNeeds++;
    // A whole timeout passed with no reply to any need, as when the server cannot reach its kubelets.
    if (error.code === NO_ANSWER && this.repliesToNeeds === repliesBefore) round.abort();
  }

  private keepEvidence(raw: RawEvidence): void {
    if (raw.type !== 'list') this.recording.answers.push(raw);
    else {
      // A list of the whole cluster repeats that of the namespace.
      const known = new Set(this.facts.flatMap(({ ref }) => (ref.kind === raw.kind ? refKey(ref) : [])));
      for (const object of raw.objects) if (!known.has(refKey(refOf(object) ?? CLUSTER))) this.keep(object);
      this.recording.coverage.push({ kind: raw.kind, namespace: raw.namespace, state: 'complete' });
    }
  }
}
