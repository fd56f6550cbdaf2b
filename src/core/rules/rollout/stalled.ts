import { isCurrentPod, isSettledJob } from '../../analysis/current';
import { fieldEvidence, messageEvidence, quote } from '../../analysis/evidence';
import { awaitedDepartures, creationBlocker, podBlocker } from '../../analysis/rollouts/blockers';
import { fullImpact } from '../../analysis/rollouts/impact';
import { currentPods, suspectStep } from '../../analysis/rollouts/revisions';
import { isUnfinished, rolloutState } from '../../analysis/rollouts/state';
import { progressWords, rolloutLine } from '../../analysis/rollouts/status-line';
import { reasonsIn } from '../../analysis/scheduling/reasons';
import { readEvents, rollBack } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { Message, PodFacts, WorkloadFacts } from '../../model/facts';
import { clipped } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { overdue } from './overdue';
import type { Proof } from './proof';
import { stallsFromText, whatToFetch } from './stalled-from-text';

const NO_KNOWN_CAUSE = 'No rule names the cause. Read the events of its newest pod, and that pod’s log.';
const PODS_ARE_GONE = 'Its pods are gone, and their logs with them. With restartPolicy: Never, failed pods are kept.';

export const stalled: Rule = {
  cause: 'rollout.stalled',
  about: {
    when: 'An unfinished rollout has another cause; or Kubernetes says what blocks it, such as a scheduler’s reason that no rule knows; or it is past its deadline (10 minutes for kinds that have none); or no pod has been ready for 4 minutes, and a minute more than its probes allow for a start; or a lone pod or a CronJob’s last run failed with no container to show for it; or a text shows only that a pull or a container’s set-up fails, that a pod has waited for 10 minutes, or that kubectl or another tool gave up waiting.',
    notFor:
      'A start within the time that its probes declare, a rolling update or a scale-down. A pod that is unready only because a container with its own `restartPolicy` has finished is `info`.',
    isSymptom: true,
  },
  *detect(world) {
    for (const workload of world.workloads) {
      if (isExpectedToAdvance(world, workload)) yield describeWorkload(world, workload);
      else if (hasLostItsLastRun(world, workload)) yield describeLostRun(workload);
    }
    for (const pod of world.podOwners.flatMap((owner) => (world.workload(owner) ? [] : world.podsOf(owner)))) {
      if (!isCurrentPod(world, pod)) continue;
      const proof = proofOf(podBlocker(world, pod));
      if (proof) yield describeLonePod(world, pod, proof);
    }
    yield* stallsFromText(world);
  },
};

function isExpectedToAdvance(world: World, workload: WorkloadFacts): boolean {
  if (workload.deletedAt !== undefined || workload.kind === 'CronJob' || !isUnfinished(workload)) return false;
  return workload.kind !== 'Job' || !(workload.paused || isSettledJob(world, workload));
}

function describeWorkload(world: World, workload: WorkloadFacts): Detection {
  const pods = currentPods(world, workload).filter((pod) => isCurrentPod(world, pod));
  const blocker = pods.map((pod) => podBlocker(world, pod)).find(Boolean) ?? creationBlocker(world, workload);
  const lateness = givenUp(workload) ?? overdue(world, workload, pods);
  const proof = proofOf(blocker) ?? lateness;
  const line = rolloutLine(workload) ?? fullImpact(world, workload);
  const status = [fieldEvidence(workload, ['status'], line)];
  const { name } = workload.ref;
  const jobSummary = `Job ${name} ${rolloutState(workload).type === 'failed' ? 'has failed' : 'is not finishing'}.`;
  return {
    subject: workload.ref,
    dependsOn: [...pods, ...awaitedDepartures(world, workload)].map(({ ref }) => ref),
    onlyAsEffect: !proof,
    suppressible: lateness?.suppressible ?? true,
    severity: proof?.severity ?? 'error',
    certainty: proof?.certainty ?? 'confirmed',
    brief: proof?.brief ?? 'stuck',
    summary:
      workload.kind === 'Job' ? jobSummary : `The rollout of ${name} is not advancing: ${progressWords(workload)}.`,
    evidence: proof ? [proof.evidence, ...status] : status,
    asEffect: { severity: 'error', certainty: 'confirmed', ...(blocker && { evidence: status }) },
    toSettle:
      workload.kind === 'Job' && pods.length === 0 && !blocker ? PODS_ARE_GONE : (proof?.toSettle ?? NO_KNOWN_CAUSE),
    since: proof?.since,
    fixes: proof ? [...rollBack(world, suspectStep(world, workload)), readEvents(world, workload.ref)] : [],
  };
}

/** A CronJob that keeps no failed Jobs has only its two times to show for a failure. */
function hasLostItsLastRun(
  world: World,
  { ref, paused, existing, lastScheduleAt, lastSuccessAt = 0 }: WorkloadFacts,
): boolean {
  if (!lastScheduleAt || paused || existing > 0 || lastSuccessAt >= lastScheduleAt) return false;
  return (
    world.covers('Job', ref.namespace) && !world.jobsOf(ref).some(({ createdAt = 0 }) => createdAt >= lastScheduleAt)
  );
}

function describeLostRun(cronJob: WorkloadFacts): Detection {
  return {
    subject: cronJob.ref,
    severity: 'warning',
    certainty: 'likely',
    brief: 'last run did not succeed',
    summary: `The last run of ${cronJob.ref.name} did not succeed, and its Job is gone.`,
    evidence: [
      fieldEvidence(cronJob, ['status', 'lastScheduleTime'], 'It has had no success since it was last scheduled'),
    ],
    toSettle: 'Set failedJobsHistoryLimit above 0, so that the next failure is kept.',
    since: cronJob.lastScheduleAt,
    fixes: [
      {
        title: 'Keep the next failed Job, with its pods and their logs',
        detail: 'In the CronJob’s spec.',
        settings: 'failedJobsHistoryLimit: 1',
      },
    ],
  };
}

function describeLonePod(world: World, pod: PodFacts, { brief, evidence, since, toSettle }: Proof): Detection {
  return {
    subject: pod.ref,
    suppressible: true,
    severity: 'error',
    certainty: 'confirmed',
    brief,
    summary: `Pod ${pod.ref.name} ${pod.phase === 'Failed' ? `has failed: ${pod.reason}` : 'cannot start'}.`,
    evidence: [evidence],
    toSettle: toSettle ?? 'No rule names the cause. Read the pod’s events.',
    since,
    fixes: [readEvents(world, pod.ref)],
  };
}

function proofOf(blocker: Message | undefined): Proof | undefined {
  if (!blocker) return undefined;
  const evidence = messageEvidence(blocker);
  const unknown = reasonsIn(blocker.text).find(({ words }) => words)?.words;
  const said = unknown ?? blocker.text.replace(/^.*?(?:is forbidden|nodes are available): /, '');
  return {
    brief: `stuck: ${clipped(quote(said), 70)}`,
    evidence,
    since: blocker.firstAt,
    toSettle: unknown
      ? 'No rule knows this reason of the scheduler’s. Find the plugin that gives it.'
      : whatToFetch(blocker),
  };
}

function givenUp(workload: WorkloadFacts): Proof | undefined {
  const { type } = rolloutState(workload);
  const { Progressing, Failed } = workload.conditions;
  const condition = type === 'deadline-exceeded' ? Progressing : type === 'failed' ? Failed : undefined;
  return (
    condition && {
      brief: type === 'failed' ? 'gave up' : 'stuck past its deadline',
      evidence: fieldEvidence(workload, condition.path, `${condition.reason}: ${condition.message ?? ''}`),
      since: condition.updatedAt,
      suppressible: false,
    }
  );
}
