// Time alone shows that a workload is stuck, whatever the cause.
import { fieldEvidence } from '../../analysis/evidence';
import { deadlineOf, startUpAllowance } from '../../analysis/rollouts/blockers';
import type { ContainerFacts, PodFacts, WorkloadFacts } from '../../model/facts';
import { duration } from '../../util/format';
import type { World } from '../../world/world';
import { outage } from './outage';
import type { Proof } from './proof';
import { isUnreadinessDated, startingSince, unreadySince } from './unready-since';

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
