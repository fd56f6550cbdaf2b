// Summaries of Kubernetes objects. A paste shows only part of an object, so `undefined` always means
// "not known" unless the field's comment says otherwise. Times are milliseconds since the epoch.
import type { V1LabelSelector, V1PodSpec, V1SecurityContext } from '@kubernetes/client-node';
import type { FieldPath, Origin } from './origin';
import type { ObjectRef } from './ref';
import type { Wire } from './wire';

/** A sentence from the cluster or from a client. Rules match these without caring which input held them. */
export interface Message {
  /** `client` is our own request's error. `text` is a line of a log or a paste. */
  source: 'status' | 'event' | 'client' | 'text';
  text: string;
  origin: Origin;
  subject?: ObjectRef;
  subjectUid?: string;
  container?: string;
  reason?: string;
  firstAt?: number;
  /** Absent on a status that is rewritten in place, and so is always the newest word. */
  lastAt?: number;
  count?: number;
  /** Its systemd unit's name for itself, where a journal gives it. */
  program?: string;
  /** The level that its logger gave a line. */
  level?: LogLevel;
  /** The output that a line is part of. Lines of one output share this very object. */
  section?: Section;
  /** Every place at which a text says this, the first included, up to a limit; the last is always kept. */
  occurrences?: readonly Occurrence[];
  /** Why a pasted event is history. Rules never see such a message. */
  outdated?: string;
}

export type LogLevel = 'debug' | 'info' | 'warning' | 'error' | 'fatal';

/** The output of one command, or a stretch of text whose source is not given. */
export interface Section {
  /** The command line, without its prompt. */
  command?: string;
  origin?: Origin;
  /** It is what a container wrote. */
  isLog?: boolean;
  /** It is a sample of a Ready pod's log, of which only new or dominant errors are kept. */
  isSample?: boolean;
  /** It holds a table or an object, so its command reached the cluster. */
  isAnswered?: boolean;
  /** How many lines of output it has, blank ones aside. */
  lines: number;
}

export interface Occurrence {
  origin: Origin;
  /** A log that gives no year, or no day, is placed in 2000: compare only times of one section. */
  at?: number;
}

export interface ObjectFacts {
  ref: ObjectRef;
  uid?: string;
  owner?: ObjectRef;
  createdAt?: number;
  /** When it was last written. Only while its controller has not seen that. */
  changedAt?: number;
  /** The end of the grace period; absent unless the object is being deleted. */
  deletedAt?: number;
  /** Only while it is being deleted. */
  finalizers?: readonly string[];
  /** What else writes it and would revert a change, as a sentence. Only for the kinds that fixes change. */
  managerWarning?: string;
  /** Only a table or `describe` showed it. Those leave fields out, so one that is not set is unknown. */
  isPartial?: boolean;
  /** The failures that its status reports. */
  statusMessages: readonly Message[];
}

/** Quantities as written: `{ memory: '64Mi' }`. */
export type Resources = Readonly<Record<string, string>>;

export type Labels = Readonly<Record<string, string>>;

export type ProbeKind = 'liveness' | 'readiness' | 'startup';

export interface Probe {
  /** `HTTP GET :8080/healthz`, `TCP :5432`. */
  action: string;
  type: 'http' | 'https' | 'tcp' | 'grpc' | 'exec';
  /** A number, or the name of a container's port. */
  port?: string;
  path?: string;
  initialDelaySeconds: number;
  periodSeconds: number;
  timeoutSeconds: number;
  failureThreshold: number;
}

/** One run of a container, now over. */
export interface Termination {
  exitCode?: number;
  reason?: string;
  message?: string;
  startedAt?: number;
  finishedAt?: number;
}

export type ContainerState =
  | { type: 'waiting'; reason?: string }
  | { type: 'running'; startedAt?: number }
  | ({ type: 'terminated' } & Termination);

export interface ContainerPort {
  name?: string;
  port: number;
  protocol: string;
  hostPort?: number;
}

export interface ContainerFacts {
  name: string;
  role: 'app' | 'init' | 'sidecar';
  specPath: FieldPath;
  statusPath: FieldPath;
  image?: string;
  /** Its command, then its arguments. */
  commandLine: readonly string[];
  ports: readonly ContainerPort[];
  /** In the order of the spec, so that an index leads back to it. Secret values are masked. */
  env: readonly { name: string; value?: string }[];
  mounts: readonly { path: string; volume: string; readOnly: boolean; subPath?: string }[];
  /** Its security context, over that of its pod. */
  security: Wire<V1SecurityContext>;
  requests: Resources;
  limits: Resources;
  /** Its own, which overrides its pod's. */
  restartPolicy?: string;
  probes: Partial<Record<ProbeKind, Probe>>;
  state?: ContainerState;
  lastTermination?: Termination;
  ready?: boolean;
  restarts: number;
}

export interface Reference {
  kind: 'Secret' | 'ConfigMap' | 'PersistentVolumeClaim';
  name: string;
  /** Those that it must have. */
  keys: readonly string[];
  /** `env DB_PASSWORD`, `envFrom`, `volume tls`. */
  via: string;
  optional: boolean;
  path: FieldPath;
}

export interface PodFacts extends ObjectFacts {
  type: 'pod';
  phase?: string;
  /** Why the whole pod failed, such as `Evicted`. */
  reason?: string;
  node?: string;
  /** Where the scheduler is evicting others to make room for it. */
  nominatedNode?: string;
  ips: readonly string[];
  hostIp?: string;
  hostNetwork?: boolean;
  restartPolicy?: string;
  labels?: Labels;
  revisionHash?: string;
  /** The annotation that says which of its resources a LimitRange has set. */
  limitRanger?: string;
  ready?: boolean;
  readyChangedAt?: number;
  /** The readiness gates whose condition is not True. A table gives no names. */
  unmetGates: readonly string[];
  containers: readonly ContainerFacts[];
  /** Added for debugging. They have logs, and no rule judges them. */
  ephemeralContainers?: readonly ContainerFacts[];
  /** Those of the pod as a whole, and what its RuntimeClass adds. */
  resources: { requests: Resources; limits: Resources; overhead: Resources };
  references: readonly Reference[];
  serviceAccount?: string;
  pullSecrets: readonly string[];
  /** The kind of each volume by its name: `hostPath`, `emptyDir`. */
  volumes: Readonly<Record<string, string>>;
  /** Absent if it has none. */
  emptyDirs?: readonly { name: string; sizeLimit?: string; isInMemory: boolean }[];
  placement: Wire<
    Pick<
      V1PodSpec,
      | 'nodeSelector'
      | 'tolerations'
      | 'affinity'
      | 'topologySpreadConstraints'
      | 'schedulerName'
      | 'schedulingGates'
      | 'priority'
    >
  >;
  conditions: Readonly<Partial<Record<string, Condition>>>;
}

export interface Condition {
  holds: boolean;
  /** Its status is `Unknown`. */
  isUnknown?: boolean;
  reason?: string;
  message?: string;
  updatedAt?: number;
  path: FieldPath;
}

export interface WorkloadFacts extends ObjectFacts {
  type: 'workload';
  kind: string;
  generation: number;
  observedGeneration: number;
  /** Paused, or suspended. */
  paused: boolean;
  strategy?: string;
  /** A StatefulSet's partition counts from its first ordinal. */
  partition?: number;
  firstOrdinal: number;
  /** A StatefulSet with `podManagementPolicy: Parallel`. */
  isParallel: boolean;
  progressDeadlineSeconds?: number;
  minReadySeconds?: number;
  /** An Argo Rollout's own verdict: `Healthy`, `Progressing`, `Paused` or `Degraded`. */
  phase?: string;
  /** The Flux HelmRelease that applied it. */
  release?: ObjectRef;
  /** The release that Helm installed it in. A hook has only its chart's label to tell. */
  helmRelease?: { name: string; namespace?: string };
  /** When Helm runs it, if it is a hook: `pre-upgrade`. */
  helmHooks?: readonly string[];
  /** The Argo CD Application or the Flux object that keeps it as its source has it. */
  syncedBy?: ObjectRef;
  /** The kind that an Argo Rollout's `workloadRef` names. */
  templateKind?: string;
  /** Replicas, nodes or completions. */
  desired: number;
  existing: number;
  updated: number;
  ready: number;
  available: number;
  succeeded: number;
  /** The revision being rolled out: a Deployment's number, or a StatefulSet's hash. */
  revision?: string;
  /** The StatefulSet revision being replaced, and its number of pods. */
  settledRevision?: string;
  settled: number;
  /** The pod template as JSON. */
  template: string;
  schedule?: string;
  concurrencyPolicy?: string;
  startingDeadlineSeconds?: number;
  parallelism?: number;
  lastScheduleAt?: number;
  lastSuccessAt?: number;
  conditions: Readonly<Partial<Record<string, Condition>>>;
}

/** A ReplicaSet or a ReplicationController. */
export interface RevisionFacts extends ObjectFacts {
  type: 'revision';
  number?: number;
  /** The one that it had at first, if a rollback has given it another. */
  firstNumber?: number;
  desired: number;
  existing: number;
  ready: number;
  /** The pod template as JSON: a string is compact, and it is parsed only to say what changed. */
  template: string;
}

export interface Taint {
  key: string;
  value?: string;
  effect: string;
}

export interface NodeFacts extends ObjectFacts {
  type: 'node';
  labels?: Labels;
  addresses: readonly string[];
  architecture?: string;
  taints: readonly Taint[];
  cordoned: boolean;
  conditions: Readonly<Partial<Record<string, Condition>>>;
  podCidrs: readonly string[];
  allocatable: Resources;
}

export interface QuotaFacts extends ObjectFacts {
  type: 'quota';
  hard: Resources;
  used: Resources;
}

export interface ServicePort {
  name?: string;
  port: number;
  protocol: string;
  /** A number, or the name of a container's port. */
  targetPort?: string;
  /** Whether `describe` lists an address with a port for it, which shows that a named `targetPort` resolves. */
  hasEndpoints?: boolean;
}

export interface ServiceFacts extends ObjectFacts {
  type: 'service';
  /** Empty for a headless Service. */
  clusterIps: readonly string[];
  ports: readonly ServicePort[];
  /** Empty where its endpoints are kept by hand. */
  selector?: Labels;
  externalName?: string;
  /** It is of type LoadBalancer, and has no external address. */
  awaitsAddress?: boolean;
}

export interface Endpoint {
  ip: string;
  ready: boolean;
  pod?: ObjectRef;
}

/** An EndpointSlice, or the Endpoints that came before those. Its `owner` is the Service. */
export interface EndpointsFacts extends ObjectFacts {
  type: 'endpoints';
  endpoints: readonly Endpoint[];
  /** Only where they do not follow from a Service's selector and `targetPort`. */
  ports?: readonly { name: string; port?: number }[];
}

/** An API group that another server provides, through a Service. */
export interface ApiServiceFacts extends ObjectFacts {
  type: 'api-service';
  service?: ObjectRef;
  available?: Condition;
}

/** `unknown`: its status says nothing that the conventions cover. `unobserved`: it is of an earlier spec. */
export type Health = 'healthy' | 'failing' | 'progressing' | 'unobserved' | 'suspended' | 'unknown';

/** What an object's own status says of it. */
export interface ObjectHealth {
  state: Health;
  /** A manifest has none, nor have kinds that no controller acts on. */
  hasStatus: boolean;
  /** The deciding condition or field: `Ready is False (InstallFailed)`. */
  statement?: string;
  /** What the controller wrote with it, which may be empty. */
  message?: Message;
  /** When it finished, if it is a run. */
  endedAt?: number;
}

/** An object of any other kind. */
export interface OtherFacts<Whole = object> extends ObjectFacts {
  type: 'other';
  /** The object itself, for the few kinds that are kept whole. */
  fields: Wire<Whole>;
  /** Absent for a kind that only its own rules judge. */
  health?: ObjectHealth;
  /** The objects that it names or applies, whose faults can explain its own. */
  uses?: readonly ObjectRef[];
  /** What Argo CD or Flux last synced, and what before that: commits, tags or versions of a chart. */
  synced?: { source?: string; current?: string; previous?: string };
  /** The Secrets that it writes. Its faults explain those of whatever relies on one. */
  provides?: readonly ObjectRef[];
  /** The pods of its namespace that it is about. */
  podSelector?: Wire<V1LabelSelector>;
}

export interface NamespaceFacts extends ObjectFacts {
  type: 'namespace';
  labels?: Labels;
}

export interface EventFacts extends ObjectFacts {
  type: 'event';
  /** It belongs on a timeline, and no rule reads it. */
  isRoutine?: boolean;
  message: Message;
}

export type Facts =
  | PodFacts
  | WorkloadFacts
  | RevisionFacts
  | NodeFacts
  | QuotaFacts
  | ServiceFacts
  | EndpointsFacts
  | ApiServiceFacts
  | OtherFacts
  | NamespaceFacts
  | EventFacts;
