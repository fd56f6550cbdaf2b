// The timeline in words, for a terminal, a chat and JSON.
import { isChange } from '../analysis/timeline/timeline';
import type { Finding } from '../model/finding';
import { slashName } from '../model/ref';
import type { Timeline, TimelineEntry } from '../model/timeline';
import { counted, duration } from '../util/format';
import type { Scope } from '../world/scope';

export type Mark = 'first-failure' | 'change-before';

export const MARK_WORDS: Record<Mark, string> = {
  'first-failure': 'first failure',
  'change-before': 'change before it',
};

export function markOf({ firstFailure, changeBefore }: Timeline, entry: TimelineEntry): Mark | undefined {
  return entry === firstFailure ? 'first-failure' : entry === changeBefore ? 'change-before' : undefined;
}

export function leadSentence({ firstFailure, changeBefore }: Timeline): string | undefined {
  if (!firstFailure) return undefined;
  if (!changeBefore) return 'No change is on record in the day before the first failure.';
  const after = duration((firstFailure.at - changeBefore.at) / 1000);
  return `The first failure on record came ${after} after the change before it. That is a lead, and no proof.`;
}

/** The marked entries, then the newest changes, failures and others, in the order of time. */
export function mainEntries(timeline: Timeline, most: number): TimelineEntry[] {
  const rank = (entry: TimelineEntry): number =>
    markOf(timeline, entry)
      ? 0
      : isChange(entry) && entry.at >= (timeline.changeBefore?.at ?? 0)
        ? 1
        : entry.isFailure
          ? 2
          : entry.type === 'scale'
            ? 4
            : 3;
  const kept = new Set(
    timeline.entries
      .toReversed()
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, most),
  );
  return timeline.entries.filter((entry) => kept.has(entry));
}

/** `14:02:10`, with the date unless that is the same as `now`'s. */
export function utcTime(time: number, now: number): string {
  const [day, clock = ''] = new Date(time).toISOString().split('T');
  return `${new Date(now).toISOString().startsWith(`${day}T`) ? '' : `${day} `}${clock.slice(0, 8)}`;
}

export function spanWords({ since = 0, until = since }: Finding, now = until): string {
  return `from ${utcTime(since, now)} to ${utcTime(until, now)} UTC; it ended ${duration((now - until) / 1000)} ago`;
}

/** To follow an all-clear, with a space before it. Empty unless the past was asked for. */
export function endedSentence({ sinceMs }: Scope, findings: readonly Finding[]): string {
  if (!sinceMs) return '';
  const count = findings.filter(({ until }) => until).length;
  const span = `in the last ${duration(sinceMs / 1000)}`;
  return count > 0 ? ` ${counted(count, 'fault')} ended ${span}.` : ` No fault is on record ${span}.`;
}

export function entryWords({ subject, text }: TimelineEntry): string {
  return subject ? `${slashName(subject)}: ${text}` : text;
}

export function timelineJson(timeline: Timeline): Record<string, unknown>[] {
  return timeline.entries.map((entry) => ({
    time: new Date(entry.at).toISOString(),
    until: entry.until && new Date(entry.until).toISOString(),
    type: entry.type,
    subject: entry.subject,
    text: entry.text,
    mark: markOf(timeline, entry),
  }));
}
