import { activeMatches } from '../../analysis/active-matches';
import { activeJobsOf, missedRuns } from '../../analysis/cron';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import type { Message, WorkloadFacts } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import { counted, duration } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

/** Kubernetes warns that a shorter starting deadline may never be met. */
const SHORTEST_DEADLINE = 10;
/** The controller repeats its event a few times for one skipped run. */
const REPEATS = 5;

const FORBIDDEN = messagePattern([
  ['CronJob', /prior execution is (?:still )?running/, 'Not starting job because prior execution is running'],
]);
const TOO_LATE = messagePattern([
  ['CronJob', /Missed scheduled time to start a job/, 'Missed scheduled time to start a job: Mon, 02 Mar 2026'],
  ['CronJob', /[Tt]oo many missed start time/, 'too many missed start times. Set or decrease'],
]);

const BY_POLICY = {
  brief: 'runs are skipped: one is still active',
  summary: 'Runs are skipped, because an earlier one is still active and concurrencyPolicy is Forbid.',
  fixes: [{ title: 'Read the log of the active Job, delete it if it hangs, and set activeDeadlineSeconds' }],
};
const BY_DEADLINE = {
  brief: 'runs miss their start',
  summary: 'Runs are skipped, because the controller did not start them in time.',
  fixes: [{ title: 'Set startingDeadlineSeconds to a few minutes, and check that kube-controller-manager runs' }],
};

export const skipped: Rule = {
  cause: 'job.skipped',
  about: {
    when: 'A CronJob has missed two runs or more behind an active one under `Forbid`, or misses its starting deadline.',
    notFor: 'A suspended CronJob. A run that is no slower than twice an earlier one that succeeded is `info`.',
  },
  followsAnyFault: true,
  tier: 'secondary',
  detect: (world) => [
    ...world.workloads.flatMap((each) => (each.kind === 'CronJob' && !each.paused ? byTimes(world, each) : [])),
    ...activeMatches(world, FORBIDDEN, TOO_LATE).flatMap(({ message }) => byMessage(world, message)),
  ],
};

function byTimes(world: World, cronJob: WorkloadFacts): Detection[] {
  const { ref, schedule, concurrencyPolicy, startingDeadlineSeconds: deadline = Infinity } = cronJob;
  const missed = missedRuns(world, cronJob) ?? 0;
  if (missed < 2) return [];
  const found = (why: string): Omit<Detection, keyof typeof BY_POLICY> => ({
    subject: ref,
    severity: 'warning',
    certainty: 'confirmed',
    evidence: [fieldEvidence(cronJob, ['status'], `${why}; ${counted(missed, 'run')} of ${schedule} did not start`)],
  });
  const [active] = concurrencyPolicy === 'Forbid' ? activeJobsOf(world, cronJob) : [];
  if (!active)
    return deadline < SHORTEST_DEADLINE ? [{ ...BY_DEADLINE, ...found(`startingDeadlineSeconds is ${deadline}`) }] : [];
  const seconds = world.secondsSince(active.createdAt) ?? 0;
  const isUsual = world
    .jobsOf(ref)
    .some(({ conditions, createdAt = Infinity }) => (conditions.Complete?.updatedAt ?? 0) - createdAt > seconds * 500);
  const details = found(`Job ${active.ref.name} has been active for ${duration(seconds)}`);
  return [{ ...BY_POLICY, ...details, severity: isUsual ? 'info' : 'warning', reliesOn: [active.ref] }];
}

function byMessage(world: World, message: Message): Detection[] {
  const { subject = null, text, count = 1 } = message;
  const cronJob = world.workload(subject);
  const isForbidden = FORBIDDEN.test(text);
  const missed = cronJob && missedRuns(world, cronJob);
  if (cronJob?.paused || missed === 0 || (isForbidden && missed !== undefined)) return [];
  return [
    {
      ...(isForbidden ? BY_POLICY : BY_DEADLINE),
      subject,
      output: message.section,
      severity: isForbidden && count < REPEATS ? 'info' : 'warning',
      certainty: 'confirmed',
      evidence: [messageEvidence(message)],
      reliesOn: cronJob && activeJobsOf(world, cronJob).map(({ ref }) => ref),
    },
  ];
}
