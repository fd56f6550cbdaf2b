// What the workload kinds have in common.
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
import type { Message, RevisionFacts, WorkloadFacts } from '../../model/facts';
import { fieldsOf, type AnyObject, type Wire } from '../../model/wire';
import { numberOf, scalarOf, stringOf, timeOf } from '../../util/json';
import type { RolloutState } from '../definition';
import { helmMarksOf, managerOf, releaseOf, syncedBy } from './managers';
import { conditionMessage, conditionsOf, type Identity } from './metadata';

/** The fields of all workload kinds together. The client has no types for Argo's. */
export type Spec = Wire<
  V1DeploymentSpec & V1StatefulSetSpec & V1JobSpec & V1CronJobSpec & { workloadRef: { kind: string } }
>;

export type Status = Wire<
  V1DeploymentStatus &
    V1StatefulSetStatus &
    V1DaemonSetStatus &
    V1JobStatus &
    Omit<V1CronJobStatus, 'active'> & { phase: string; pauseConditions: object[] }
>;

export type Workload = AnyObject & { spec?: Spec; status?: Status };

export type Counts = Pick<WorkloadFacts, 'desired' | 'existing' | 'updated' | 'ready' | 'available'>;

const REVISION_ANNOTATIONS = [
  'deployment.kubernetes.io/revision',
  'rollout.argoproj.io/revision',
  'openshift.io/deployment-config.latest-version',
];

const REVISION_HISTORY = 'deployment.kubernetes.io/revision-history';

export const NO_PODS: Counts = { desired: 0, existing: 0, updated: 0, ready: 0, available: 0 };

export function summarizeWorkload(
  raw: Workload,
  identity: Identity,
  kind: string,
  countsOf: (spec: Spec, status: Status) => Counts,
): WorkloadFacts {
  const spec = fieldsOf(raw.spec);
  const status = fieldsOf(raw.status);
  const strategy = fieldsOf<NonNullable<Spec['updateStrategy']>>(spec.strategy ?? spec.updateStrategy);
  return {
    type: 'workload',
    kind,
    ...identity,
    statusMessages: creationFailures(raw, identity),
    managerWarning: managerOf(raw, identity.ref)?.warning,
    release: releaseOf(raw),
    ...helmMarksOf(raw),
    syncedBy: syncedBy(raw),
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
    ...countsOf(spec, status),
    succeeded: numberOf(status.succeeded) ?? 0,
    revision: revisionAnnotation(raw) ?? stringOf(status.updateRevision),
    settledRevision: stringOf(status.currentRevision),
    settled: numberOf(status.currentReplicas) ?? 0,
    template: JSON.stringify(fieldsOf(spec.template ?? fieldsOf(fieldsOf(spec.jobTemplate).spec).template)),
    templateKind: stringOf(fieldsOf(spec.workloadRef).kind),
    schedule: stringOf(spec.schedule),
    concurrencyPolicy: stringOf(spec.concurrencyPolicy),
    startingDeadlineSeconds: numberOf(spec.startingDeadlineSeconds),
    parallelism: numberOf(spec.parallelism),
    lastScheduleAt: timeOf(status.lastScheduleTime),
    lastSuccessAt: timeOf(status.lastSuccessfulTime),
    conditions: conditionsOf(raw),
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
    firstNumber: numberOf(parseInt(scalarOf(fieldsOf(fieldsOf(raw.metadata).annotations)[REVISION_HISTORY]) ?? '')),
    desired,
    existing,
    ready,
    template: JSON.stringify(fieldsOf(spec.template)),
  };
}

export function replicaCounts(spec: Spec, status: Status): Counts {
  return {
    desired: numberOf(spec.replicas) ?? 1,
    existing: numberOf(status.replicas) ?? 0,
    updated: numberOf(status.updatedReplicas) ?? 0,
    ready: numberOf(status.readyReplicas) ?? 0,
    available: numberOf(status.availableReplicas) ?? 0,
  };
}

export function deploymentState(deployment: WorkloadFacts): RolloutState {
  const { desired, existing, updated, available } = deployment;
  if (deployment.generation > deployment.observedGeneration) return { type: 'unobserved' };
  if (deployment.conditions.Progressing?.reason === 'ProgressDeadlineExceeded') return { type: 'deadline-exceeded' };
  if (updated < desired) return { type: 'updating', updated, of: desired };
  if (existing > updated) return { type: 'retiring', old: existing - updated };
  if (available < updated) return { type: 'starting', ready: available, of: updated };
  return { type: 'complete' };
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
