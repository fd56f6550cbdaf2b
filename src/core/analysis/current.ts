// Events outlive their faults by an hour, and failed pods outlive their replacements. These tell now from history.
import type { ContainerFacts, Message, PodFacts, WorkloadFacts } from '../model/facts';
import { refKey, type ObjectRef } from '../model/ref';
import { isAbout, type World } from '../world/world';
import { helmReleaseOf } from './delivery/helm-releases';
import { currentPods } from './rollouts/revisions';

/** A terminating pod keeps its place on the node and in the quota this long past its grace period. */
const RELEASE_SECONDS = 30;
/** From a new pod being ready to the controller deleting an old one. */
const HANDOVER_SECONDS = 5;

/** A pod whose failure would matter now. */
export function isCurrentPod(world: World, pod: PodFacts): boolean {
  if (pod.deletedAt !== undefined || pod.phase === 'Succeeded') return false;
  if (pod.phase !== 'Failed' || !pod.owner) return true;
  // Other controllers replace a failed pod, and the replacement is what counts.
  if (pod.owner.kind.split('.')[0] !== 'Job') return false;
  const job = world.workload(pod.owner);
  return !job || !isSettledJob(world, job);
}

/** It succeeded, or a later run of its CronJob has ended or a later revision of its Helm release is deployed. */
export function isSettledJob(world: World, job: WorkloadFacts): boolean {
  if (job.conditions.Complete?.holds) return true;
  const latest = job.helmHooks && job.conditions.Failed?.holds ? helmReleaseOf(world, job)?.latest : undefined;
  if (latest?.status === 'deployed' && latest.createdAt > (job.createdAt ?? Infinity)) return true;
  if (!job.conditions.Failed?.holds || !job.owner) return false;
  const [ended] = world
    .jobsOf(job.owner)
    .filter(({ conditions }) => conditions.Complete?.holds || conditions.Failed?.holds);
  return Math.max(world.workload(job.owner)?.lastSuccessAt ?? 0, ended?.createdAt ?? 0) > (job.createdAt ?? Infinity);
}

/** The workload will free room by itself: a pod is leaving, or an old one will once a new one is up, or a Job's will finish. */
export function isMakingRoom(world: World, member: ObjectRef): boolean {
  const rollout = world.rolloutOf(member);
  const pods = world.podsOf(rollout);
  if (pods.some(({ deletedAt }) => deletedAt !== undefined && (world.secondsSince(deletedAt) ?? 0) < RELEASE_SECONDS))
    return true;
  const workload = world.workload(rollout);
  if (workload?.kind === 'Job')
    return pods.some(({ node, phase }) => node && (phase === 'Running' || phase === 'Pending'));
  const newest = workload ? currentPods(world, workload) : pods;
  const isOnItsWay = ({ node, ready, readyChangedAt, statusMessages, containers }: PodFacts): boolean =>
    !!node &&
    statusMessages.length === 0 &&
    containers.every(({ restarts }) => restarts === 0) &&
    (!ready || (world.secondsSince(readyChangedAt) ?? Infinity) < HANDOVER_SECONDS);
  return newest.length < pods.filter((pod) => isCurrentPod(world, pod)).length && newest.some(isOnItsWay);
}

/** Of the messages that match, the newest about each object and container that still exists. */
export function latestMessages(world: World, matches: (message: Message) => boolean): Message[] {
  const latest = new Map<string, Message>();
  for (const message of world.messages) {
    if (!matches(message) || !subjectRemains(world, message)) continue;
    const key = message.subject ? `${refKey(message.subject)}/${message.container ?? ''}` : message.text;
    const known = latest.get(key);
    if (!known || (message.lastAt ?? Infinity) >= (known.lastAt ?? Infinity)) latest.set(key, message);
  }
  return [...latest.values()];
}

function subjectRemains(world: World, message: Message): boolean {
  const { subject } = message;
  if (!subject) return true;
  const facts = world.object(subject);
  if (!facts) return !world.covers(subject.kind, subject.namespace);
  return isAbout(message, facts) && (facts.type === 'pod' ? isCurrentPod(world, facts) : facts.deletedAt === undefined);
}

export function containerOf(world: World, message: Message): ContainerFacts | undefined {
  return world.pod(message.subject)?.containers.find(({ name }) => name === message.container);
}

/** False once the container has started. True where the input does not show it. */
export function mayBeWaiting(container: ContainerFacts | undefined, reasons: RegExp): boolean {
  const state = container?.state;
  return !state || (state.type === 'waiting' && reasons.test(state.reason ?? ''));
}

/** Whether a controller that was refused a pod still lacks it. */
export function stillCannotCreate(world: World, refusal: Message): boolean {
  const facts = world.object(refusal.subject);
  // A pasted table has the counts, and no conditions.
  if (facts?.type === 'revision')
    return facts.statusMessages.length > 0 || (world.isExcerpt && facts.existing < facts.desired);
  if (facts?.type !== 'workload') return true;
  if (['Deployment', 'Rollout', 'DeploymentConfig'].includes(facts.kind))
    return facts.statusMessages.length > 0 && !isMirrored(world, facts);
  if (facts.kind === 'Job') {
    const wanted = Math.min(facts.parallelism ?? 1, Math.max(1, facts.desired - facts.succeeded));
    return facts.existing < wanted && !facts.paused && !facts.conditions.Complete?.holds && !isSettledJob(world, facts);
  }
  const created = facts.kind === 'CronJob' ? world.jobsOf(facts.ref) : world.podsOf(facts.ref);
  // Times are whole seconds, and a controller creates what fits in the same second as it is refused the rest.
  const createdSince = created.some(({ createdAt = 0 }) => createdAt > (refusal.lastAt ?? Infinity));
  return !createdSince && (facts.kind === 'CronJob' ? !facts.paused : facts.existing < facts.desired);
}

/** A Deployment copies its ReplicaSet's failure, and lags behind it. */
function isMirrored(world: World, deployment: WorkloadFacts): boolean {
  const isOwnFailure = deployment.statusMessages.some(({ reason }) => reason === 'ReplicaSetCreateError');
  return !isOwnFailure && world.revisionsOf(deployment.ref).length > 0;
}
