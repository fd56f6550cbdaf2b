// Time alone shows that a workload is stuck, whatever the cause.
import { fieldEvidence } from '../../analysis/evidence';
import { scaleUpFor } from '../../analysis/new-nodes';
import { deadlineOf, startUpAllowance } from '../../analysis/rollouts/blockers';
import { typicalPod } from '../../analysis/rollouts/revisions';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, PodFacts, WorkloadFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { duration } from '../../util/format';
import type { World } from '../../world/world';

/** For a workload with no ready pod: time for a node, a pull and a start that it does not declare. */
const OUTAGE_SECONDS = 240;
/** For the same, on top of a start that it declares. */
const PULL_SECONDS = 60;

/** Shows that it is stuck, with no help from another rule. */
export interface Proof extends Partial<
  Pick<Detection, 'severity' | 'certainty' | 'since' | 'toSettle' | 'suppressible'>
> {
  brief: string;
  evidence: Evidence;
}

/** `pods` are those that the rollout waits for. */
export function overdue(world: World, workload: WorkloadFacts, pods: readonly PodFacts[]): Proof | undefined {
  const [ended] = pods.flatMap((pod) => endedContainer(pod) ?? []);
  if (ended && pods.every(endedContainer) && workload.kind !== 'Job') return byDesign(pods[0] as PodFacts, ended);
  return pastDeadline(world, workload, pods) ?? outage(world, workload, pods);
}

/** Only a Deployment has a deadline, and only until its rollout has finished once. */
function pastDeadline(world: World, workload: WorkloadFacts, pods: readonly PodFacts[]): Proof | undefined {
  const deadline = deadlineOf(workload);
  const late = pods.find(
    (pod) =>
      pod.ready === false &&
      // A Job's pod may run for hours without ever being ready.
      !(workload.kind === 'Job' && pod.node) &&
      (world.secondsSince(unreadySince(pod)) ?? 0) > deadline &&
      (world.secondsSince(startingSince(pod)) ?? 0) > startUpAllowance(pod),
  );
  if (!late) return undefined;
  const isDated = isUnreadinessDated(late);
  const text = `Pod ${late.ref.name} ${isDated ? 'has not been ready for' : 'is not ready, at an age of'} over ${duration(deadline)}`;
  return {
    brief: 'stuck: a pod is not ready',
    certainty: isDated ? 'confirmed' : 'likely',
    evidence: fieldEvidence(late, ['status', 'conditions'], text),
    since: unreadySince(late),
    suppressible: workload.kind === 'Job' || workload.ready > 0,
  };
}

function outage(world: World, workload: WorkloadFacts, pods: readonly PodFacts[]): Proof | undefined {
  const { kind, ref, desired, ready, conditions } = workload;
  if (kind === 'Job' || desired === 0 || ready > 0 || world.podsOf(ref).some((pod) => pod.ready)) return undefined;
  const typical = pods[0] ?? typicalPod(world, workload);
  const allowed = Math.max(OUTAGE_SECONDS, (typical ? startUpAllowance(typical) : 0) + PULL_SECONDS);
  const unavailableSince = conditions.Available?.holds === false ? conditions.Available.updatedAt : undefined;
  const times = pods.length > 0 ? pods.map(startingSince) : [unavailableSince ?? podlessSince(world, workload)];
  const since = Math.max(...times.map((time) => time ?? Infinity));
  const proof = (from: number | undefined, text: string, isSure: boolean): Proof => ({
    brief: 'nothing is serving',
    severity: isSure ? 'error' : 'warning',
    certainty: isSure ? 'confirmed' : 'likely',
    evidence: fieldEvidence(workload, ['status'], text),
    since: from,
    suppressible: pods.some((pod) => scaleUpFor(world, pod.ref)?.isAnnounced),
  });
  if ((world.secondsSince(since) ?? 0) > allowed) {
    const isDated =
      pods.length > 0 ? pods.every(isUnreadinessDated) : unavailableSince !== undefined || !workload.isPartial;
    return isDated
      ? proof(since, `No pod has been ready for over ${duration(allowed)}`, true)
      : proof(undefined, 'No pod is ready, and the workload is not new', false);
  }
  // Without a clock, a Deployment's times are guessed apart from its pods', and would make any start look old.
  if (!world.hasClock) return undefined;
  // Its pods may be new only because they keep being replaced.
  const deadline = Math.max(deadlineOf(workload), allowed);
  const isRollingOut = (world.secondsSince(conditions.Progressing?.updatedAt) ?? Infinity) <= allowed;
  return !isRollingOut && (world.secondsSince(unavailableSince) ?? 0) > deadline
    ? proof(unavailableSince, `It has been unavailable for over ${duration(deadline)}, and its pods are new`, false)
    : undefined;
}

/** Where no condition tells. A workload that is replacing its pod, or was just scaled up, has none for a moment. */
function podlessSince(world: World, { ref, conditions, generation, createdAt }: WorkloadFacts): number | undefined {
  if (world.podsOf(ref).length > 0) return undefined;
  return conditions.Progressing?.updatedAt ?? (generation <= 1 ? createdAt : undefined);
}

/** Probes count a start from the container's, which a pull and init containers put off. */
function startingSince(pod: PodFacts): number | undefined {
  const starts = pod.containers.flatMap(({ role, state, restarts, probes }) =>
    role === 'app' && state?.type === 'running' && restarts === 0 && Object.values(probes).some(Boolean)
      ? (state.startedAt ?? [])
      : [],
  );
  const since = unreadySince(pod);
  return since && Math.max(since, ...starts);
}

function unreadySince({ readyChangedAt, createdAt }: PodFacts): number | undefined {
  return readyChangedAt ?? createdAt;
}

/** A table and `describe` do not say when a running pod stopped being ready. */
function isUnreadinessDated({ readyChangedAt, phase }: PodFacts): boolean {
  return readyChangedAt !== undefined || phase === 'Pending';
}

/** The container that alone keeps the pod unready, by having finished as its own `restartPolicy` intends. */
function endedContainer({ containers }: PodFacts): ContainerFacts | undefined {
  const unready = containers.filter(({ role, ready }) => role !== 'init' && !ready);
  const hasEnded = ({ state, restartPolicy = 'Always' }: ContainerFacts): boolean =>
    state?.type === 'terminated' && state.exitCode === 0 && restartPolicy !== 'Always';
  return containers.some(({ state }) => state?.type === 'running') && unready.every(hasEnded) ? unready[0] : undefined;
}

function byDesign(pod: PodFacts, { name, statusPath }: ContainerFacts): Proof {
  return {
    brief: `not ready: container ${name} has finished`,
    severity: 'info',
    evidence: fieldEvidence(
      pod,
      [...statusPath, 'state'],
      `Container ${name} has finished and is not restarted, so its pod does not count as ready`,
    ),
    toSettle: 'If the pod should get traffic, make that container an init container.',
  };
}
