import type {
  V1CronJobSpec,
  V1CronJobStatus,
  V1DaemonSetStatus,
  V1DeploymentSpec,
  V1DeploymentStatus,
  V1JobSpec,
  V1JobStatus,
  V1StatefulSetSpec,
  V1StatefulSetStatus,
} from '@kubernetes/client-node';
import type { Message, RevisionFacts, WorkloadFacts, WorkloadKind } from '../model/facts';
import { listOf, numberOf, scalarOf, stringOf, timeOf } from '../util/json';
import { managerOf } from './managers';
import { conditionMessage, conditionsOf, type Identity } from './metadata';
import { fieldsOf, type AnyObject, type Wire } from './wire';

/** The fields of all workload kinds together. The client has no types for Argo's. */
type Spec = Wire<V1DeploymentSpec & V1StatefulSetSpec & V1JobSpec & V1CronJobSpec & { workloadRef: { kind: string } }>;
type Status = Wire<
  V1DeploymentStatus &
    V1StatefulSetStatus &
    V1DaemonSetStatus &
    V1JobStatus &
    Omit<V1CronJobStatus, 'active'> & { phase: string; pauseConditions: object[] }
>;
type Workload = AnyObject & { spec?: Spec; status?: Status };

type Counts = Pick<WorkloadFacts, 'desired' | 'existing' | 'updated' | 'ready' | 'available'>;

const REVISION_ANNOTATIONS = [
  'deployment.kubernetes.io/revision',
  'rollout.argoproj.io/revision',
  'openshift.io/deployment-config.latest-version',
];

export function summarizeWorkload(raw: Workload, identity: Identity, kind: WorkloadKind): WorkloadFacts {
  const spec = fieldsOf(raw.spec);
  const status = fieldsOf(raw.status);
  const strategy = fieldsOf<NonNullable<Spec['updateStrategy']>>(spec.strategy ?? spec.updateStrategy);
  const facts: WorkloadFacts = {
    type: 'workload',
    kind,
    ...identity,
    statusMessages: creationFailures(raw, identity),
    managerWarning: managerOf(raw, identity.ref)?.warning,
    generation: numberOf(fieldsOf(raw.metadata).generation) ?? 0,
    observedGeneration: numberOf(status.observedGeneration) ?? 0,
    changedAt: timeOf(fieldsOf(raw.metadata).changedAt),
    paused: spec.paused === true || spec.suspend === true,
    strategy: stringOf(strategy.type),
    partition: numberOf(fieldsOf(strategy.rollingUpdate).partition),
    firstOrdinal: numberOf(fieldsOf(spec.ordinals).start) ?? 0,
    isParallel: spec.podManagementPolicy === 'Parallel',
    progressDeadlineSeconds: numberOf(spec.progressDeadlineSeconds),
    minReadySeconds: numberOf(spec.minReadySeconds),
    ...countsOf(kind, spec, status),
    succeeded: numberOf(status.succeeded) ?? 0,
    revision: revisionAnnotation(raw) ?? stringOf(status.updateRevision),
    settledRevision: stringOf(status.currentRevision),
    settled: numberOf(status.currentReplicas) ?? 0,
    template: JSON.stringify(fieldsOf(spec.template ?? fieldsOf(fieldsOf(spec.jobTemplate).spec).template)),
    templateKind: stringOf(fieldsOf(spec.workloadRef).kind),
    schedule: stringOf(spec.schedule),
    parallelism: numberOf(spec.parallelism),
    lastScheduleAt: timeOf(status.lastScheduleTime),
    lastSuccessAt: timeOf(status.lastSuccessfulTime),
    conditions: conditionsOf(raw),
  };
  return kind === 'Rollout' ? asArgoRollout(facts, status) : facts;
}

function asArgoRollout(facts: WorkloadFacts, status: Status): WorkloadFacts {
  const { Progressing: progress, InvalidSpec: invalid } = facts.conditions;
  const abort = progress?.reason === 'RolloutAborted' ? progress : undefined;
  const failure = invalid?.holds ? invalid : abort;
  // It is a string, and was a hash of the spec in early releases.
  const observed = Number(status.observedGeneration);
  return {
    ...facts,
    observedGeneration: Number.isInteger(observed) ? observed : facts.generation,
    paused: facts.paused || listOf(status.pauseConditions).length > 0,
    phase: stringOf(status.phase),
    conditions: failure ? { ...facts.conditions, Failed: { ...failure, holds: true } } : facts.conditions,
  };
}

export function summarizeRevision(raw: Workload, identity: Identity): RevisionFacts {
  const spec = fieldsOf(raw.spec);
  const { desired, existing, ready } = replicaCounts(spec, fieldsOf(raw.status));
  return {
    type: 'revision',
    ...identity,
    statusMessages: creationFailures(raw, identity),
    number: numberOf(Number(revisionAnnotation(raw))),
    desired,
    existing,
    ready,
    template: JSON.stringify(fieldsOf(spec.template)),
  };
}

function countsOf(kind: WorkloadKind, spec: Spec, status: Status): Counts {
  const count = (field: keyof Status): number => numberOf(status[field]) ?? 0;
  switch (kind) {
    case 'Deployment':
    case 'StatefulSet':
    case 'Rollout':
    case 'DeploymentConfig':
      return replicaCounts(spec, status);
    case 'DaemonSet':
      return {
        desired: count('desiredNumberScheduled'),
        existing: count('currentNumberScheduled'),
        updated: count('updatedNumberScheduled'),
        ready: count('numberReady'),
        available: count('numberAvailable'),
      };
    case 'Job':
      return { ...NO_PODS, desired: numberOf(spec.completions) ?? 1, existing: count('active'), ready: count('ready') };
    case 'CronJob':
      return { ...NO_PODS, existing: listOf(status.active).length };
  }
}

const NO_PODS: Counts = { desired: 0, existing: 0, updated: 0, ready: 0, available: 0 };

function replicaCounts(spec: Spec, status: Status): Counts {
  return {
    desired: numberOf(spec.replicas) ?? 1,
    existing: numberOf(status.replicas) ?? 0,
    updated: numberOf(status.updatedReplicas) ?? 0,
    ready: numberOf(status.readyReplicas) ?? 0,
    available: numberOf(status.availableReplicas) ?? 0,
  };
}

function revisionAnnotation(raw: Workload): string | undefined {
  const annotations = fieldsOf(fieldsOf(raw.metadata).annotations);
  return REVISION_ANNOTATIONS.map((name) => scalarOf(annotations[name])).find(Boolean);
}

function creationFailures(raw: Workload, identity: Identity): Message[] {
  const { ReplicaFailure: failure, Progressing: progress } = conditionsOf(raw);
  const refusal = progress?.reason === 'ReplicaSetCreateError' ? progress : failure?.holds && failure;
  // The controller keeps the first refusal's words, so a later event may know better.
  return refusal ? [{ ...conditionMessage(identity, refusal), lastAt: refusal.updatedAt }] : [];
}
