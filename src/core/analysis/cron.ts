// The runs of a CronJob: those that are active, and those that were due.
import type { WorkloadFacts } from '../model/facts';
import type { World } from '../world/world';

const DAY = 86_400;
const MACROS: Partial<Record<string, number>> = {
  '@hourly': 3600,
  '@daily': DAY,
  '@midnight': DAY,
  '@weekly': 7 * DAY,
};

/** Newest first. */
export function activeJobsOf(world: World, cronJob: WorkloadFacts): WorkloadFacts[] {
  return world.jobsOf(cronJob.ref).filter(({ conditions }) => !conditions.Complete?.holds && !conditions.Failed?.holds);
}

/** At least this many runs were due since the last one started. Undefined without a clock. */
export function missedRuns(
  world: World,
  { schedule = '', lastScheduleAt, createdAt }: WorkloadFacts,
): number | undefined {
  const seconds = world.hasClock ? world.secondsSince(lastScheduleAt ?? createdAt) : undefined;
  return seconds === undefined ? undefined : Math.floor(seconds / longestInterval(schedule));
}

/** An upper bound, in seconds. */
function longestInterval(schedule: string): number {
  const [minute = '', hour = '', day, month, weekday] = schedule.replaceAll('?', '*').split(/\s+/);
  const step = (field: string): number | undefined =>
    field === '*' ? 1 : Number(/^\*\/(\d+)$/.exec(field)?.[1]) || undefined;
  if (month !== '*') return MACROS[schedule] ?? Infinity;
  if (day !== '*') return 62 * DAY;
  if (weekday !== '*') return 7 * DAY;
  return hour === '*' ? (step(minute) ?? 60) * 60 : (step(hour) ?? 24) * 3600;
}
