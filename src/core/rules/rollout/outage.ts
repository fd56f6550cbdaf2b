// A workload that has had no ready pod for longer than a start takes.
import { fieldEvidence } from '../../analysis/evidence';
import { scaleUpFor } from '../../analysis/new-nodes';
import { deadlineOf, startUpAllowance } from '../../analysis/rollouts/blockers';
import { typicalPod } from '../../analysis/rollouts/revisions';
import type { PodFacts, WorkloadFacts } from '../../model/facts';
import { duration } from '../../util/format';
import type { World } from '../../world/world';
import type { Proof } from './proof';
import { isUnreadinessDated, startingSince } from './unready-since';

/** For a workload with no ready pod: time for a node, a pull and a start that it does not declare. */
const OUTAGE_SECONDS = 240;
/** For the same, on top of a start that it declares. */
const PULL_SECONDS = 60;

export function outage(world: World, workload: WorkloadFacts, pods: readonly PodFacts[]): Proof | undefined {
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
