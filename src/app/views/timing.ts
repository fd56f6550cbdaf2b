import { cutsIn, simultaneousCuts, stillborn } from '../../core/analysis/streams/cuts';
import { seconds } from '../../core/analysis/streams/describe';
import { endTime, isDeliveryTest, streamSets, type StreamSet } from '../../core/analysis/streams/measure';
import type { Diagnosis } from '../../core/engine/diagnose';
import { isProblem, type Finding } from '../../core/model/finding';
import type { ProbeRecord, StreamRecord } from '../../core/model/stream';
import { cleanBill, isComplete, probeGaps, routeSteps } from '../../core/report/probe';
import { capitalized } from '../../core/util/format';
import type { Axis, LaneGroup, RouteTiming, TimingView } from '../../protocol/timing';
import { clockTime } from './clock';
import { fixViews } from './fixes';
import { laneOf, spanMs } from './lanes';

const MIN_AXIS_MS = 3000;

const HOW_TO_READ: Partial<Record<string, string>> = {
  'stream.buffered':
    'The server answered each of these at once. The striped part is how long the answer sat in the proxy.',
  'stream.http2-stall': 'The same request, on each protocol. The striped part is how long the answer sat in the proxy.',
  'stream.idle-timeout': 'Each of these should have stayed open longer. The quiet ones stop at the line.',
  'stream.max-lifetime':
    'Each of these should have stayed open longer. They all stop at the line, with traffic or without.',
  'stream.silent-drop': 'The server ends each stream at a set time. On the dotted ones that end never arrived.',
  'stream.backend-restart': 'Those that end at the line began at different times, and stopped together.',
};

/** A verdict that counts streams cites only a sample of them, and is drawn with them all. */
const COUNTED: Partial<Record<string, (set: StreamSet) => StreamRecord[]>> = {
  'stream.backend-restart': (set) => (simultaneousCuts(set) ?? []).map(({ stream }) => stream),
  'stream.cut': (set) => [...cutsIn(set).map(({ stream }) => stream), ...stillborn(set)],
};

const QUESTIONS = [
  {
    id: 'delivery',
    title: 'Do answers arrive at once?',
    caption: 'Each of these watches should answer as soon as it opens.',
    includes: isDeliveryTest,
  },
  {
    id: 'survival',
    title: 'Do watches stay open?',
    caption: 'Each of these should last as long as it asked for.',
    includes: (stream: StreamRecord): boolean => !!stream.test && !isDeliveryTest(stream),
  },
  {
    id: 'own',
    title: 'Watchglass’s own watches',
    caption: 'These keep the sidebar live. Each is renewed after 70 to 90 s.',
    includes: ({ test }: StreamRecord): boolean => !test,
  },
];

/** The routes of these contexts, as far as they have been measured. */
export function timingView(
  diagnosis: Diagnosis,
  contexts: readonly string[],
  canProbe: boolean,
  isLive = false,
): TimingView {
  const probes = diagnosis.world.observations.probes.filter(({ context }) => contexts.includes(context));
  const running = probes.find(({ state, durationSeconds }) => state === 'running' && durationSeconds > 0);
  // The sidebar's streams are shown with the last probe, which may be some minutes old.
  const ended = isLive && probes.find(({ durationSeconds }) => durationSeconds > 0);
  return {
    title: `Watch streams: ${contexts.join(' and ')}${ended ? ` · probed ${clockTime(ended.startedAt)}` : ''}`,
    routes: contexts.map((context) => routeTiming(diagnosis, context, isLive)),
    progress: running && { seconds: Math.round((Date.now() - running.startedAt) / 1000), of: running.durationSeconds },
    canProbe,
    gaps: probes.flatMap(probeGaps),
  };
}

export function routeTiming({ world, findings: all }: Diagnosis, context: string, isLive = false): RouteTiming {
  const sets = streamSets(world.observations).filter((set) => set.context === context);
  const probe = sets.find((set) => set.probe)?.probe;
  const findings = all.filter(({ route }) => route === context);
  const setOf = new Map(sets.flatMap((set) => set.streams.map((stream): [StreamRecord, StreamSet] => [stream, set])));
  const streams = [...setOf.keys()];
  const proofOf = ({ cause, evidence }: Finding): StreamRecord[] => {
    const cited = evidence.flatMap(
      ({ origin }) => streams.find(({ id }) => origin?.type === 'stream' && origin.id === id) ?? [],
    );
    const set = cited[0] && setOf.get(cited[0]);
    const counted = (set && COUNTED[cause]?.(set)) ?? [];
    return [...new Set([...counted, ...cited])];
  };
  const proving = new Set(findings.flatMap(proofOf));
  // Of the explorer's many reconnects, only the latest of each watch.
  const others = streams.filter(
    (stream) =>
      !proving.has(stream) &&
      (stream.test || streams.findLast(({ name, test }) => !test && name === stream.name) === stream),
  );
  const shown = [...proving, ...others];

  const now = Date.now();
  const restart = findings[0]?.cause === 'stream.backend-restart' ? findings[0] : undefined;
  const zero = Math.min(...shown.map(({ startedAt }) => startedAt));
  const offsetMs = (stream: StreamRecord): number =>
    restart ? stream.startedAt - zero : -(stream.sentMs ?? spanMs(stream, now)) - (probe?.route?.roundTripMs ?? 0);
  const longestMs = Math.max(MIN_AXIS_MS, ...shown.map((stream) => offsetMs(stream) + spanMs(stream, now)));
  // A running probe's axis is final from the start, so that the bars grow and nothing else moves.
  const plannedMs = probe?.state === 'running' ? probe.durationSeconds * 1000 : 0;
  const axis: Axis = {
    type: restart ? 'clock' : 'age',
    seconds: Math.ceil(Math.max(longestMs, plannedMs) / 1000),
    before: -Math.min(0, ...shown.map(offsetMs)) / 1000,
  };
  const lanesOf = (members: readonly StreamRecord[]): LaneGroup['lanes'] =>
    members.map((stream) => laneOf(setOf.get(stream) ?? { context, streams }, stream, now, offsetMs(stream)));

  const verdicts = findings.map((finding): LaneGroup => {
    const { id, cause, severity, certainty, summary, evidence, toSettle, measured } = finding;
    const proof = proofOf(finding);
    const notes = evidence.flatMap(({ text, origin }) => (origin?.type === 'stream' ? [] : [text]));
    const instant =
      finding === restart ? Math.min(...proof.flatMap((stream) => endTime(stream) ?? [])) - zero : undefined;
    const line =
      instant !== undefined
        ? { at: instant / 1000, label: 'one instant' }
        : measured?.seconds && !restart
          ? { at: measured.seconds, label: seconds(measured.seconds * 1000) }
          : undefined;
    return {
      id,
      title: summary,
      caption: HOW_TO_READ[cause] ?? '',
      verdict: {
        cause,
        severity,
        certainty,
        notes: toSettle ? [...notes, `To be sure: ${toSettle}`] : notes,
        fixes: fixViews(finding, isLive),
      },
      lanes: lanesOf(proof),
      line,
    };
  });
  const questions = QUESTIONS.map(({ includes, ...group }) => ({ ...group, lanes: lanesOf(others.filter(includes)) }));
  return {
    context,
    ...headline(probe, all, findings.find(isProblem)),
    steps: probe ? routeSteps(probe) : [],
    axis,
    groups: [...verdicts, ...questions.filter(({ lanes }) => lanes.length > 0)],
  };
}

function headline(
  probe: ProbeRecord | undefined,
  all: readonly Finding[],
  fault: Finding | undefined,
): Pick<RouteTiming, 'health' | 'verdict'> {
  if (fault)
    return { health: fault.severity === 'error' ? 'error' : 'warning', verdict: `${capitalized(fault.brief)}.` };
  const unreachable = all.find((finding) => !finding.subject && !finding.route && isProblem(finding));
  if (unreachable && (!probe || probe.failure || probe.durationSeconds === 0))
    return { health: 'unknown', verdict: unreachable.summary };
  if (!probe) return { health: 'idle', verdict: 'No fault so far in Watchglass’s own watches.' };
  const bill = cleanBill(probe, all);
  if (probe.state === 'running')
    return { health: 'progressing', verdict: bill ? `${bill} Still testing…` : 'Testing…' };
  if (!bill) return { health: 'unknown', verdict: 'Nothing could be measured.' };
  return { health: isComplete(probe) ? 'healthy' : 'unknown', verdict: bill };
}
