import type { ResolvedContext } from '../cluster/auth/kubeconfig';
import type { LogRequest } from '../cluster/logs/log-request';
import type { PodStreams } from '../cluster/pod-streams/pod-streams';
import type { Recording } from '../cluster/recording/recording-format';
import type { Writer } from '../cluster/writer';
import type { Diagnosis } from '../core/engine/diagnose';
import type { HelmRevision } from '../core/evidence/helm-revisions';
import type { LogLine } from '../core/logs/cursor';
import type { PodFacts } from '../core/model/facts';
import type { LoginWait } from '../core/model/login';
import type { EvidenceRequest, Observations } from '../core/model/observations';
import type { ObjectRef } from '../core/model/ref';
import type { StreamRecord } from '../core/model/stream';
import type { JsonObject } from '../core/util/json';

/** How far what a source shows can be trusted to be so now. */
export type ConnectionState =
  | { state: 'loading' }
  | { state: 'live' }
  /** `confirmedAt` is absent if the cluster was never read. */
  | { state: 'lost'; confirmedAt?: number }
  | { state: 'recorded'; at: number };

export interface WatchState {
  name: string;
  /** After a stream that broke. Routine renewals are not counted. */
  reconnects: number;
  /** It is kept short, because the route holds events back. */
  isBrief: boolean;
  /** Why it is not open. */
  refusal?: string;
  latest?: StreamRecord;
}

export interface LogAccess {
  /** Its lines are not redacted. */
  request(request: LogRequest): Promise<LogLine | undefined>;
  /** Asked for now, not taken from a watch. */
  pod(ref: ObjectRef): Promise<PodFacts | undefined>;
  redact(text: string, namespace: string | undefined): string;
  /** Consecutive lines of one container. */
  redactLines(lines: readonly string[], namespace: string | undefined): string[];
  /** Goes up when a secret becomes known. */
  secretCount(namespace: string | undefined): number;
  /** The route seems to hold streams back. */
  mayHold(): boolean;
  /** By the cluster's clock. */
  now(): number;
}

export interface RecordOrder {
  target: ObjectRef;
  /** Keep the last probe, however old. */
  isOfProbe?: boolean;
  signal: AbortSignal;
  onProgress(this: void, doing: string): void;
}

/** What the sidebar and the panel look at: a cluster that is being watched, or a recording. */
export interface Source {
  readonly label: string;
  /** Open at first sight. */
  readonly homeNamespace?: string;
  /** Empty when all are read. */
  readonly namespaces: readonly string[];
  /** Absent on a recording. */
  readonly logs?: LogAccess;
  /** Absent on a recording, which therefore leads to no write. */
  readonly writer?: Writer;
  /** Absent on a recording. */
  readonly podStreams?: PodStreams;
  /** On a recording that was saved for one object. */
  readonly savedTarget?: ObjectRef;
  contact(): ConnectionState;
  /** The credential plugin that requests are waiting for. */
  loginWait?(): LoginWait | undefined;
  /** Other credentials for the same cluster. What is open stays open. */
  useLogin?(endpoint: ResolvedContext): void;
  /** Stays the same while only time passes and watches are renewed. */
  stamp(): string;
  observations(): Observations;
  /** For the journal, which keeps the faults that end, and the ConfigMaps that pods start well with. */
  noteDiagnosis?(diagnosis: Diagnosis): void;
  /** Answers turn up in later observations. The most pressing need comes first. */
  want(needs: readonly EvidenceRequest[]): void;
  /** Lists the custom kinds that are not watched, unless that was done within the time. */
  surveyCustomKinds?(maxAgeMs: number): void;
  /** After a write: what was looked up is asked for again. */
  forgetAnswers?(): void;
  watchStates(): WatchState[];
  /** Tests, briefly, whether watches are delivered at once. The result turns up in later observations. */
  checkDelivery(namespace: string): void;
  /** Asked for now. Absent on a recording. */
  helmRevisions?(namespace: string): Promise<HelmRevision[]>;
  /** The whole object, redacted. */
  object(ref: ObjectRef): Promise<JsonObject>;
  /** Absent on a recording. */
  record?(order: RecordOrder): Promise<Recording>;
  close(): void;
}
