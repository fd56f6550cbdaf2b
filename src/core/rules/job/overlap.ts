import { fieldEvidence } from '../../analysis/evidence';
import { activeJobsOf } from '../../analysis/cron';
import type { Rule } from '../rule';

/** Two at once may be one slow run. */
const PILE = 3;

export const overlap: Rule = {
  cause: 'job.overlap',
  about: { when: `A CronJob has ${PILE} or more runs at once.`, notFor: 'A suspended CronJob.' },
  followsAnyFault: true,
  tier: 'secondary',
  detect: (world) =>
    world.workloads
      .filter(({ kind, paused, existing }) => kind === 'CronJob' && !paused && existing >= PILE)
      .map((cronJob) => ({
        subject: cronJob.ref,
        severity: 'warning',
        certainty: 'confirmed',
        brief: `${cronJob.existing} runs at once`,
        summary: `Runs of ${cronJob.ref.name} pile up: each outlasts the schedule, and concurrencyPolicy is Allow.`,
        evidence: [
          fieldEvidence(
            cronJob,
            ['status', 'active'],
            `${cronJob.existing} Jobs are active, on the schedule ${cronJob.schedule}`,
          ),
        ],
        reliesOn: activeJobsOf(world, cronJob).map(({ ref }) => ref),
        fixes: [
          { title: 'Set concurrencyPolicy to Forbid or Replace' },
          { title: 'Read the log of the oldest run, and bound runs with activeDeadlineSeconds' },
        ],
      })),
};
