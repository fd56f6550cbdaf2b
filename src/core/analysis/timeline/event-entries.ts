// The entries that events and our own watches give.
import { isWarningEvent } from '../../kinds/event';
import type { Message } from '../../model/facts';
import type { EntryType, TimelineEntry } from '../../model/timeline';
import { clippedInside, oneLine } from '../../util/format';
import type { World } from '../../world/world';
import type { Episode } from './episodes';
import { BECAME_READY, LOST_READINESS } from './status-entries';
import { stageOf, type Stage } from './traces';

const MAX_TEXT = 240;
/** The kubelet names the pod, which the entry does already. */
const OWN_POD = / in pod \S{1,320}\([\da-f-]{32,36}\)/;
const TYPE_OF_STAGE: Partial<Record<Stage, EntryType>> = {
  run: 'exit',
  readiness: 'readiness',
  eviction: 'eviction',
  preemption: 'preemption',
  'node-down': 'node',
  node: 'node',
};
const TYPE_OF_ROUTINE: Partial<Record<string, EntryType>> = {
  ScalingReplicaSet: 'scale',
  SuccessfulRescale: 'scale',
  TriggeredScaleUp: 'node',
  TaintManagerEviction: 'eviction',
};
/** In the words of the statuses and of the journal, so that what both tell is shown once. */
const NODE_TEXTS: Partial<Record<string, string>> = {
  NodeReady: BECAME_READY,
  NodeNotReady: LOST_READINESS,
  NodeNotSchedulable: 'Cordoned',
  NodeSchedulable: 'Uncordoned',
  NodeHasDiskPressure: 'DiskPressure began',
  NodeHasInsufficientMemory: 'MemoryPressure began',
  NodeHasInsufficientPID: 'PIDPressure began',
};
const CUTS: Partial<Record<string, string>> = {
  cut: 'was cut',
  reset: 'was reset',
  'stream-reset': 'was reset',
  silence: 'went dead',
};

export function eventEntries(events: readonly Message[], episodes: readonly Episode[]): TimelineEntry[] {
  const starts = new Map(episodes.flatMap(({ traces }) => traces.map(({ event, at }) => [event, at] as const)));
  return events.flatMap((event): TimelineEntry[] => {
    const { subject = null, reason = '', count = 1, lastAt = 0, firstAt = lastAt } = event;
    const isFailure = starts.has(event) || undefined;
    const type = typeOf(event, !!isFailure);
    if (!type) return [];
    const known = subject?.kind === 'Node' ? NODE_TEXTS[reason] : undefined;
    const text = known ?? clippedInside(oneLine(event.text.replace(OWN_POD, '')).trim() || reason, MAX_TEXT);
    // A repeated step is two moments, where a repeated failure is a stretch of time.
    if (known || type === 'scale')
      return [...new Set([firstAt, lastAt])].map((at) => ({ at, type, subject, text, isFailure }));
    const at = starts.get(event) ?? firstAt;
    const until = lastAt > at ? lastAt : undefined;
    return [{ at, until, type, subject, text: count > 1 ? `${text} (×${count})` : text, isFailure }];
  });
}

function typeOf(event: Message, isFailure: boolean): EntryType | undefined {
  const { reason = '', subject, text } = event;
  const stage = stageOf(event);
  // Every pod fails these probes as it starts.
  if ((stage === 'readiness' && !isFailure) || text.startsWith('Startup probe')) return undefined;
  if (stage) return TYPE_OF_STAGE[stage] ?? 'warning';
  if (subject?.kind === 'Node') return 'node';
  return TYPE_OF_ROUTINE[reason] ?? (isWarningEvent(event) ? 'warning' : undefined);
}

/** Our own watches that broke. They do no harm to a workload, and may be why it looked stuck. */
export function watchEntries({ observations: { streams, clockSkewMs = 0 } }: World): TimelineEntry[] {
  return streams.flatMap(({ startedAt, ending }): TimelineEntry[] => {
    const how = ending && CUTS[ending.how];
    if (!how) return [];
    return [
      { at: Math.round(startedAt + ending.atMs + clockSkewMs), type: 'watch', subject: null, text: `A watch ${how}` },
    ];
  });
}
