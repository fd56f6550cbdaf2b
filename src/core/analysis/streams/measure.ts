import type { Observations } from '../../model/observations';
import type { ProbeRecord, Route, StreamRecord } from '../../model/stream';

/** What timers on both sides and a quiet network add by themselves. */
const JITTER_MS = 400;
/** Something that arrives this close to the end was let go by the end. */
const HELD_LEAD_MS = 500;
const MIN_HELD_MS = 1200;
/** What the explorer's watches showed longer ago than this is history. */
const PASSIVE_WINDOW_MS = 300_000;

/** Streams that took one route, to be judged together. */
export interface StreamSet {
  context: string;
  streams: readonly StreamRecord[];
  route?: Route;
  /** Absent for the explorer's own watches. */
  probe?: ProbeRecord;
}

/** All that it takes to judge one stream's timings. */
type Link = Pick<StreamSet, 'route'>;

export function setOf(probe: ProbeRecord): StreamSet {
  return { context: probe.context, streams: probe.streams, route: probe.route, probe };
}

export function streamSets({ context = '', streams, probes }: Observations): StreamSet[] {
  const latest = streams.reduce((time, stream) => Math.max(time, endTime(stream) ?? stream.startedAt), 0);
  const recent = streams.filter((stream) => latest - (endTime(stream) ?? latest) < PASSIVE_WINDOW_MS);
  const route = probes.find((probe) => probe.context === context)?.route;
  return [...probes.map(setOf), ...(recent.length > 0 ? [{ context, streams: recent, route }] : [])];
}

export function endTime({ startedAt, ending }: StreamRecord): number | undefined {
  return ending && startedAt + ending.atMs;
}

/** How far two timings of this stream may differ and still be the same. */
export function slackMs({ route }: Link, { lagMs = 0 }: StreamRecord): number {
  return JITTER_MS + (route?.roundTripMs ?? 0) / 2 + lagMs;
}

/** The age of a stream, as the server saw it, when we saw something at `atMs`. */
export function ageAt({ route }: Link, { sentMs = 0 }: StreamRecord, atMs: number): number {
  return Math.max(0, atMs - sentMs - (route?.roundTripMs ?? 0));
}

export function wasClosedByPeer({ ending }: StreamRecord): boolean {
  return ['clean', 'cut', 'reset', 'stream-reset'].includes(ending?.how ?? '');
}

/** The age up to which a stream is known to have been alive. */
export function provenAgeMs(set: Link, stream: StreamRecord): number {
  const { ending, marks } = stream;
  return ageAt(set, stream, ending && wasClosedByPeer(stream) ? ending.atMs : (marks.at(-1)?.atMs ?? 0));
}

export function endedOnTime(set: Link, stream: StreamRecord): boolean {
  return (
    stream.ending?.how === 'clean' && provenAgeMs(set, stream) >= stream.timeoutSeconds * 1000 - slackMs(set, stream)
  );
}

export type Delivery = { state: 'prompt' | 'held'; what: 'headers' | 'event'; waitedMs: number };

/**
 * Whether what was due at once came at once. It takes no second clock: the server ends the stream at a set age, so
 * what comes with the end was held, however slow the link or the server. Undefined if the stream does not tell.
 */
export function deliveryOf(set: StreamSet, stream: StreamRecord): Delivery | undefined {
  const { test, ending, marks, headersMs, lagMs = 0 } = stream;
  // A PING's answer or a GOAWAY pushes out whatever a proxy was holding.
  if (marks.some(({ type }) => type === 'ping' || type === 'goaway')) return undefined;
  const what = test === 'small-event' || test === 'large-event' || test === 'late-bookmark' ? 'event' : 'headers';
  const arrival = what === 'event' ? marks[0]?.atMs : headersMs;
  if (arrival === undefined) return undefined;
  const waitedMs = ageAt(set, stream, arrival);
  if (waitedMs < MIN_HELD_MS) return { state: 'prompt', what, waitedMs };
  if (!ending || !wasClosedByPeer(stream)) return undefined;
  if (ending.atMs - arrival >= HELD_LEAD_MS) return test ? { state: 'prompt', what, waitedMs } : undefined;
  // If we stood still ourselves, we read the item and the end together.
  return lagMs < HELD_LEAD_MS ? { state: 'held', what, waitedMs } : undefined;
}

/** A probe's stream that carries nothing at all: no event, bookmark or PING. */
export function isSilent({ test }: StreamRecord): boolean {
  return test === 'silent' || test === 'headers';
}

export function isDeliveryTest({ test }: StreamRecord): boolean {
  return test === 'headers' || test === 'small-event' || test === 'large-event' || test === 'late-bookmark';
}

/** The oldest age that silent streams of every protocol reached, and then ended as asked. */
export function healthyUpToSeconds(set: StreamSet): number {
  const proven = set.streams.filter((stream) => isSilent(stream) && endedOnTime(set, stream));
  const reached = (set.route?.protocols ?? []).map((protocol) =>
    Math.max(0, ...proven.filter((stream) => stream.protocol === protocol).map(({ timeoutSeconds }) => timeoutSeconds)),
  );
  return reached.length > 0 ? Math.min(set.probe?.durationSeconds ?? 0, ...reached) : 0;
}
