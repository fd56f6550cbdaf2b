import { sameRef, type ObjectRef } from '../../core/model/ref';
import type { EntryType, Timeline } from '../../core/model/timeline';
import { leadSentence, markOf } from '../../core/report/timeline';
import type { TimelineView } from '../../protocol/timeline';
import { clockTime } from './clock';

const MINUTE_MS = 60_000;
/** The steps between ticks, in minutes. */
const STEPS = [0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440];
const MAX_STEPS = 4;
const DAY_MS = 1440 * MINUTE_MS;

const LANES: Record<EntryType, string> = {
  helm: 'Helm',
  config: 'Config',
  revision: 'Revisions',
  scale: 'Scaling',
  exit: 'Exits',
  readiness: 'Readiness',
  eviction: 'Evictions',
  preemption: 'Preemptions',
  warning: 'Warnings',
  node: 'Nodes',
  watch: 'Watches',
};

/** `target` is what the panel is about, and so is not named again. */
export function timelineView(timeline: Timeline, target: ObjectRef): TimelineView {
  const { entries, now, changeBefore, firstFailure, reach, omitted } = timeline;
  // A change of long before would squeeze all else into a corner, so it is drawn at the edge.
  const rest = entries.find((entry) => entry !== changeBefore)?.at ?? now;
  const isLeadNear = changeBefore && rest - changeBefore.at < Math.max(now - rest, 10 * MINUTE_MS) * 2;
  const first = Math.min(isLeadNear ? changeBefore.at : rest, rest, now - MINUTE_MS / 2);
  const last = Math.max(now, entries.at(-1)?.at ?? now);
  const step =
    STEPS.map((each) => each * MINUTE_MS).find((each) => (last - first) / each <= MAX_STEPS) ??
    Math.ceil((last - first) / DAY_MS / MAX_STEPS) * DAY_MS;
  // The ends move a step at a time, so that the view does not change by the second.
  const [from, to] = [Math.floor(first / step) * step, Math.ceil(last / step) * step];
  const percent = (time: number): number => Math.round(Math.max(0, (time - from) / (to - from)) * 1000) / 10;
  const views = entries.map((entry, index) => {
    const { at, until, type, subject, text, isFailure } = entry;
    return {
      id: `${at}/${type}/${index - entries.findIndex((each) => each.at === at)}`,
      type,
      from: percent(at),
      to: until && percent(until),
      time: until ? `${clockTime(at)} – ${clockTime(until)}` : clockTime(at),
      subject: subject && !sameRef(subject, target) ? `${subject.kind} ${subject.name}` : undefined,
      text,
      isFailure,
      mark: markOf(timeline, entry),
    };
  });
  return {
    ticks: Array.from({ length: (to - from) / step + 1 }, (_, index) => from + index * step).map((time) => ({
      at: percent(time),
      label: tickLabel(time, step),
    })),
    lanes: Object.entries(LANES).flatMap(([type, label]) =>
      views.some((each) => each.type === type) ? { type: type as EntryType, label } : [],
    ),
    entries: views,
    lead: firstFailure && leadSentence(timeline),
    reach: `${reach}${omitted > 0 ? ` ${omitted} older entries are left out.` : ''}`,
  };
}

function tickLabel(time: number, stepMs: number): string {
  const date = new Date(time);
  if (stepMs >= DAY_MS) return date.toLocaleDateString('en-GB', { day: 'numeric', month: 'short' });
  return date.toLocaleTimeString('en-GB').slice(0, stepMs < MINUTE_MS ? 8 : 5);
}
