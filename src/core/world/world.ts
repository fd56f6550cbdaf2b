import { isSample, logKey, sampleKey } from '../evidence/logs';
import { topicKey } from '../evidence/sources';
import type { KindDefinition } from '../kinds/definition';
import type {
  ApiServiceFacts,
  Endpoint,
  Facts,
  Message,
  NodeFacts,
  OtherFacts,
  PodFacts,
  QuotaFacts,
  RevisionFacts,
  ServiceFacts,
  WorkloadFacts,
} from '../model/facts';
import { ownerByName } from '../model/names';
import type { Coverage, EvidenceRequest, EvidenceResult, Observations } from '../model/observations';
import type { Origin } from '../model/origin';
import type { ObjectRef } from '../model/ref';
import { appendAt, RefMap } from '../model/ref-map';
import { patternsIn, type MessagePattern } from '../patterns/message-pattern';
import { append } from '../util/collections';
import { logMessages } from './log-messages';
import { errorsInSample, sampleMessages, type Sampled, type SampleErrors } from './sample-errors';

type FactsOf<T extends Facts['type']> = Extract<Facts, { type: T }>;

/** A message that shows a pattern. */
export interface Match {
  message: Message;
  match: RegExpExecArray;
}

/** The API server's clock is read in whole seconds, and is not the node's. */
const CLOCK_SLACK_MS = 2000;

// Messages outlive a world, and each is scanned once.
const knownPatterns = new WeakMap<Message, readonly MessagePattern[]>();

/** Observations, indexed for rules and rows. */
export class World {
  readonly now: number | undefined;
  /** All was seen at `now`. Without a clock, only the ages that the input itself gives hold. */
  readonly hasClock: boolean;
  /** Someone chose what to show: fields and objects may be left out, and a lone line is there for a reason. */
  readonly isExcerpt: boolean;
  /** A request for evidence may be answered. */
  readonly canFetch: boolean;
  /** Objects are as the server has them, so a patch may rely on their fields and indexes. */
  readonly canWrite: boolean;
  readonly pods: PodFacts[] = [];
  readonly workloads: WorkloadFacts[] = [];
  /** Whatever has pods, and each pod that has no owner. */
  readonly podOwners: ObjectRef[] = [];
  readonly nodes: NodeFacts[] = [];
  readonly quotas: QuotaFacts[] = [];
  readonly services: ServiceFacts[] = [];
  readonly apiServices: ApiServiceFacts[] = [];
  readonly others: OtherFacts[] = [];
  /** Statuses, events and loose text alike. */
  readonly messages: Message[];
  /** Events that only the timeline shows. */
  readonly routineEvents: Message[] = [];
  /** The samples of the logs of pods that are still Ready, and the errors in them that are no background. */
  readonly samples: readonly Sampled[];
  readonly sampleErrors: readonly SampleErrors[];

  private readonly byRef = new RefMap<Facts>();
  private readonly othersByKind = new Map<string, OtherFacts[]>();
  private readonly coverageByKind = new Map<string, Coverage[]>();
  private readonly dependents: Facts[] = [];
  private readonly byOwner = new RefMap<Facts[]>();
  private readonly podsByRollout = new RefMap<PodFacts[]>();
  private readonly podsByNode = new Map<string, PodFacts[]>();
  private readonly messagesBySubject = new RefMap<Message[]>();
  private readonly messagesByPattern = new Map<MessagePattern, Message[]>();
  /** Few pods have a log here, and each failing one is asked for it many times. */
  private readonly logged = new RefMap<true>();
  private readonly answers: ReadonlyMap<string, EvidenceResult>;

  constructor(readonly observations: Observations) {
    this.now = observations.now;
    this.isExcerpt = !!observations.isText;
    this.hasClock = this.canFetch = this.canWrite = !observations.isText;
    this.messages = [
      ...observations.messages.filter(({ outdated }) => !outdated),
      ...observations.answers.flatMap((answer) =>
        answer.type === 'log' && !isSample(answer) && !answer.isPast ? logMessages(answer) : [],
      ),
    ];
    this.answers = new Map(observations.answers.map((answer) => [topicKey(answer), answer]));
    for (const entry of observations.coverage) append(this.coverageByKind, entry.kind, entry);
    for (const facts of observations.facts) this.index(facts);
    for (const answer of observations.answers) {
      if (answer.type === 'log') this.logged.set(answer.pod, true);
      if (answer.type !== 'list') continue;
      for (const facts of answer.facts) if (!this.byRef.get(facts.ref)) this.index(facts);
    }
    for (const facts of this.dependents) appendAt(this.byOwner, this.ownerOf(facts) ?? facts.ref, facts);
    for (const pod of this.pods) {
      const rollout = this.rolloutOfPod(pod);
      if (!this.podsByRollout.get(rollout)) this.podOwners.push(rollout);
      appendAt(this.podsByRollout, rollout, pod);
      if (pod.node) append(this.podsByNode, pod.node, pod);
    }
    this.samples = observations.answers.flatMap((answer) => this.sampled(answer) ?? []);
    this.sampleErrors = this.samples.flatMap((sampled) => {
      const pods = this.podsOf(this.rolloutOfPod(sampled.pod));
      return (
        errorsInSample(
          sampled,
          this.samples.filter(({ pod }) => pods.includes(pod)),
        ) ?? []
      );
    });
    this.messages.push(...this.sampleErrors.flatMap(sampleMessages));
    for (const message of this.messages) {
      if (message.subject) appendAt(this.messagesBySubject, message.subject, message);
      const patterns = knownPatterns.get(message) ?? patternsIn(message.text)?.patterns ?? [];
      knownPatterns.set(message, patterns);
      for (const pattern of patterns) append(this.messagesByPattern, pattern, message);
    }
  }

  /** Every status, event and line that shows the pattern; lines in the order of their text. */
  matching(pattern: MessagePattern): Match[] {
    return (this.messagesByPattern.get(pattern) ?? []).flatMap((message) => {
      const match = pattern.exec(message.text);
      return match ? [{ message, match }] : [];
    });
  }

  object(ref: ObjectRef | null | undefined): Facts | undefined {
    return ref ? this.byRef.get(ref) : undefined;
  }

  pod(ref: ObjectRef | null | undefined): PodFacts | undefined {
    return narrow(this.object(ref), 'pod');
  }

  workload(ref: ObjectRef | null | undefined): WorkloadFacts | undefined {
    return narrow(this.object(ref), 'workload');
  }

  node(name: string | undefined): NodeFacts | undefined {
    return name ? narrow(this.object({ kind: 'Node', name }), 'node') : undefined;
  }

  quota(namespace: string | undefined, name: string): QuotaFacts | undefined {
    return narrow(this.object({ kind: 'ResourceQuota', namespace, name }), 'quota');
  }

  service(ref: ObjectRef | null | undefined): ServiceFacts | undefined {
    return narrow(this.object(ref), 'service');
  }

  /** Undefined if they are not known. */
  endpointsOf(service: ObjectRef): readonly Endpoint[] | undefined {
    const sets = this.owned(service, 'endpoints');
    if (sets.length === 0 && !this.covers('EndpointSlice', service.namespace)) return undefined;
    if (sets.length === 1 && sets[0]?.ref.kind === 'EndpointSlice') return sets[0].endpoints;
    // A pod is listed once for each address family.
    return [
      ...new Map(sets.flatMap(({ endpoints }) => endpoints).map((each) => [each.pod?.name ?? each.ip, each])).values(),
    ];
  }

  /** True only if that kind was listed whole, so that what is not there does not exist. */
  covers(kind: string, namespace?: string): boolean {
    const isListed = [namespace, undefined].some((each) =>
      this.answers.has(topicKey({ type: 'list', kind, namespace: each })),
    );
    return isListed || this.coverageOf(kind, namespace).some(({ state }) => state === 'complete');
  }

  /** It is read without asking, whether or not that succeeds. */
  watches(kind: string, namespace?: string): boolean {
    return this.coverageOf(kind, namespace).length > 0;
  }

  /** Objects of a kind that is looked up. `covers` says whether there are others. */
  summaries<Summary extends OtherFacts>(definition: KindDefinition<Summary>, namespace?: string): Summary[] {
    return this.summariesAnywhere(definition).filter(({ ref }) => ref.namespace === namespace);
  }

  summariesAnywhere<Summary extends OtherFacts>({ kind }: KindDefinition<Summary>): readonly Summary[] {
    return (this.othersByKind.get(kind) ?? []) as Summary[];
  }

  summary<Summary extends OtherFacts>(
    { kind }: KindDefinition<Summary>,
    ref: ObjectRef | null | undefined,
  ): Summary | undefined {
    return ref?.kind === kind ? (this.object(ref) as Summary | undefined) : undefined;
  }

  /** Of the objects of a kind that is looked up. */
  namesOf(kind: string, namespace?: string): string[] {
    return (this.othersByKind.get(kind) ?? []).flatMap(({ ref }) => (ref.namespace === namespace ? ref.name : []));
  }

  /** The workload that an object belongs to: a Job for its pods, not the CronJob. Else the object itself. */
  rolloutOf(ref: ObjectRef): ObjectRef {
    const facts = this.object(ref);
    const guessed =
      !facts &&
      this.isExcerpt &&
      ownerByName(ref, (owner) => !!this.object(owner) || !!this.messagesBySubject.get(owner));
    if (guessed) return this.rolloutOf(guessed);
    if (facts?.type === 'revision') return facts.owner ?? ref;
    return facts?.type === 'pod' ? this.rolloutOfPod(facts) : ref;
  }

  rolloutOfPod(facts: PodFacts): ObjectRef {
    if (!facts.owner) return facts.ref;
    if (facts.owner.kind !== 'ReplicaSet' && facts.owner.kind !== 'ReplicationController')
      return this.ownerOf(facts) ?? facts.owner;
    const replicaSet = this.object(facts.owner);
    if (replicaSet) return replicaSet.owner ?? facts.owner;
    const config = facts.labels?.deploymentconfig;
    if (facts.owner.kind === 'ReplicationController')
      return config ? { ...facts.owner, kind: 'DeploymentConfig', name: config } : facts.owner;
    const kind = facts.labels?.['rollouts-pod-template-hash'] ? 'Rollout' : 'Deployment';
    // A Deployment names its ReplicaSets after itself and the pod's hash.
    const suffix = `-${facts.revisionHash}`;
    return facts.owner.name.endsWith(suffix)
      ? { ...facts.owner, kind, name: facts.owner.name.slice(0, -suffix.length) }
      : facts.owner;
  }

  podsOf(rollout: ObjectRef): readonly PodFacts[] {
    return this.podsByRollout.get(rollout) ?? [];
  }

  /** An owner reference does not say whether the owner has a namespace. */
  ownerOf({ owner }: Facts): ObjectRef | undefined {
    if (!owner?.namespace || !this.othersByKind.has(owner.kind) || this.object(owner)) return owner;
    const wide = this.object({ kind: owner.kind, name: owner.name })?.ref;
    return wide && (!wide.group || !owner.group || wide.group === owner.group) ? wide : owner;
  }

  /** What it controls, pods aside. */
  ownedBy(owner: ObjectRef): readonly Facts[] {
    return this.byOwner.get(owner) ?? [];
  }

  /** Newest first. */
  revisionsOf(deployment: ObjectRef): RevisionFacts[] {
    return this.owned(deployment, 'revision').sort(
      (a, b) => (b.number ?? 0) - (a.number ?? 0) || (b.createdAt ?? 0) - (a.createdAt ?? 0),
    );
  }

  /** Newest first. */
  jobsOf(cronJob: ObjectRef): WorkloadFacts[] {
    return this.owned(cronJob, 'workload').sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0));
  }

  /** Leaves out what was said of an earlier object of the same name, as a StatefulSet's pods have. */
  messagesAbout(facts: Pick<Facts, 'ref' | 'uid'>): Message[] {
    return (this.messagesBySubject.get(facts.ref) ?? []).filter((message) => isAbout(message, facts));
  }

  /** Every pod of a node, across namespaces, or undefined if that is not known. */
  allPodsOn(node: string): readonly PodFacts[] | undefined {
    return this.covers('Pod') ? this.seenPodsOn(node) : this.answer({ type: 'node-pods', node })?.pods;
  }

  seenPodsOn(node: string): readonly PodFacts[] {
    return this.podsByNode.get(node) ?? [];
  }

  log(pod: ObjectRef, container: string): readonly string[] | undefined {
    return this.logAnswer(pod, container)?.lines;
  }

  /** The lines that the origin of a piece of evidence counts in. */
  quotedLog(pod: ObjectRef, container: string): readonly string[] | undefined {
    const sample = this.answers.get(sampleKey(pod, container));
    const isQuoted = sample?.type === 'log' && this.samples.some((each) => each.sample === sample);
    return isQuoted ? sample.lines : this.log(pod, container);
  }

  logOrigin(pod: ObjectRef, container: string, index: number): Origin {
    return this.logAnswer(pod, container)?.origins?.[index] ?? { type: 'log', pod, container, line: index + 1 };
  }

  answer<N extends EvidenceRequest>(need: N): Extract<EvidenceResult, { type: N['type'] }> | undefined {
    // A topic's key starts with its type.
    return this.answers.get(topicKey(need)) as Extract<EvidenceResult, { type: N['type'] }> | undefined;
  }

  /** Undefined when either time is not known. */
  secondsSince(time: number | undefined): number | undefined {
    return time === undefined || this.now === undefined ? undefined : (this.now - time) / 1000;
  }

  /** Since a message was last said. Undefined for a status, which is always current, and where nothing tells. */
  ageOf({ source, lastAt }: Message): number | undefined {
    return source === 'text' && !this.hasClock ? undefined : this.secondsSince(lastAt);
  }

  private sampled(sample: EvidenceResult): Sampled | undefined {
    if (!isSample(sample)) return undefined;
    const pod = this.pod(sample.pod);
    const container = pod?.containers.find(({ name }) => name === sample.container);
    if (!pod?.ready || pod.deletedAt !== undefined || container?.state?.type !== 'running') return undefined;
    // A restart, or a StatefulSet's next pod of that name, outdates it.
    return (container.state.startedAt ?? 0) <= sample.sampledAt + CLOCK_SLACK_MS
      ? { sample, pod, container }
      : undefined;
  }

  private coverageOf(kind: string, namespace: string | undefined): Coverage[] {
    return (this.coverageByKind.get(kind) ?? []).filter((entry) => !entry.namespace || entry.namespace === namespace);
  }

  private logAnswer(pod: ObjectRef, container: string): Extract<EvidenceResult, { type: 'log' }> | undefined {
    if (!this.logged.get(pod)) return undefined;
    const answer = this.answers.get(logKey(pod, container)) ?? this.answers.get(logKey(pod, ''));
    return answer?.type === 'log' ? answer : undefined;
  }

  private owned<T extends Facts['type']>(owner: ObjectRef, type: T): FactsOf<T>[] {
    return (this.byOwner.get(owner) ?? []).filter((facts): facts is FactsOf<T> => facts.type === type);
  }

  private index(facts: Facts): void {
    if (facts.type === 'event') {
      (facts.isRoutine ? this.routineEvents : this.messages).push(facts.message);
      return;
    }
    this.byRef.set(facts.ref, facts);
    if (facts.statusMessages.length > 0) this.messages.push(...facts.statusMessages);
    if (facts.type === 'pod') return void this.pods.push(facts);
    if (facts.owner) this.dependents.push(facts);
    if (facts.type === 'workload') this.workloads.push(facts);
    if (facts.type === 'node') this.nodes.push(facts);
    if (facts.type === 'other') {
      this.others.push(facts);
      append(this.othersByKind, facts.ref.kind, facts);
    }
    if (facts.type === 'quota') this.quotas.push(facts);
    if (facts.type === 'service') this.services.push(facts);
    if (facts.type === 'api-service') this.apiServices.push(facts);
  }
}

export function isAbout(message: Message, facts: Pick<Facts, 'uid'>): boolean {
  return !message.subjectUid || !facts.uid || message.subjectUid === facts.uid;
}

function narrow<T extends Facts['type']>(facts: Facts | undefined, type: T): FactsOf<T> | undefined {
  return facts?.type === type ? (facts as FactsOf<T>) : undefined;
}
