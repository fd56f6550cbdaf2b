import type { StreamRecord } from '../../model/stream';
import {
  ageAt,
  endedOnTime,
  endTime,
  isDeliveryTest,
  isSilent,
  provenAgeMs,
  slackMs,
  wasClosedByPeer,
  type StreamSet,
} from './measure';

/** Closer than this, and its slack, two ends or two ages are not told apart. */
const DISTINCT_MS = 800;
const FLUSH_MS = 100;

/** A stream that ended before the age that it asked for. A proxy's cut can look perfectly clean. */
export interface Cut {
  stream: StreamRecord;
  at: number;
  ageMs: number;
  /** A limit on connections counts the handshake too. */
  connectionMs: number;
  /** Since the headers, or the last event or bookmark. */
  quietMs: number;
  /** It had an event or a bookmark well into its life. */
  wasBusy: boolean;
  slackMs: number;
}

export function cutsIn(set: StreamSet): Cut[] {
  return set.streams.flatMap((stream) => {
    const { ending, marks, headersMs = Infinity } = stream;
    if (!ending || !wasEndedByPeer(stream)) return [];
    const ageMs = ageAt(set, stream, ending.atMs);
    const slack = slackMs(set, stream);
    const isOnTime = ageMs >= stream.timeoutSeconds * 1000 - slack && (ending.how === 'clean' || !stream.test);
    // An end within the first moment is a refusal, not a timeout.
    if (ageMs < DISTINCT_MS || isOnTime) return [];
    // What a buffering proxy lets go at the cut says nothing of when the server sent it.
    const wasBuffered = ending.atMs - headersMs < slack;
    const last = wasBuffered ? undefined : marks.findLast(({ type }) => type === 'event' || type === 'bookmark');
    // Headers that came with a PING's answer may have been waiting for it.
    const wasFlushed = wasBuffered || marks.some(({ atMs }) => Math.abs(atMs - headersMs) < FLUSH_MS);
    const lastDataMs = last?.atMs ?? (wasFlushed ? undefined : headersMs);
    const quietMs = lastDataMs === undefined ? ageMs : ending.atMs - lastDataMs;
    // A delivery test's event is due at once, however late we read it.
    const wasBusy = !!last && !isDeliveryTest(stream) && ageMs - quietMs > 2 * slack;
    return {
      stream,
      at: endTime(stream) ?? 0,
      ageMs,
      connectionMs: ageMs + handshakeMs(stream),
      quietMs,
      wasBusy,
      slackMs: slack,
    };
  });
}

function handshakeMs({ sentMs = 0, connectMs = sentMs }: StreamRecord): number {
  return sentMs - connectMs;
}

/** A probe's plain streams that never got going. */
export function stillborn(set: StreamSet): StreamRecord[] {
  return set.streams.filter((stream) => {
    const { ending } = stream;
    if (!ending || !isSilent(stream)) return false;
    return wasEndedByPeer(stream)
      ? ageAt(set, stream, ending.atMs) < DISTINCT_MS
      : ending.how === 'refused' || ending.how === 'failed';
  });
}

function wasEndedByPeer(stream: StreamRecord): boolean {
  // A proxy that had not sent the headers yet answers its own timeout with a 504.
  return wasClosedByPeer(stream) || (stream.ending?.status === 504 && !/too large/i.test(stream.ending.detail ?? ''));
}

export interface Timeout {
  /** `undecided` while no busy stream has either outlived it or died of it. */
  kind: 'idle' | 'lifetime' | 'undecided';
  ms: number;
  /** `tcp` if PINGs keep a stream alive, `http` if they do not. */
  level?: 'tcp' | 'http';
  cuts: Cut[];
  survivors: StreamRecord[];
}

/** The one age, or length of silence, at which streams end. */
export function timeoutIn(set: StreamSet): Timeout | undefined {
  const cuts = cutsIn(set);
  // A probe's streams are staggered on purpose; the explorer's might agree twice by chance.
  const needed = set.probe ? 2 : 3;
  const quiet = steady(cuts, 'quietMs', needed);
  const survivors = quiet ? survivorsOf(set, quiet) : [];
  const atOneAge = (['ageMs', 'connectionMs'] as const)
    .map((measure) => ({ measure, group: steady(cuts, measure, needed) ?? [] }))
    .find(({ group }) => group.filter(({ wasBusy }) => wasBusy).length >= 2);
  if (atOneAge && survivors.length === 0) {
    return { kind: 'lifetime', ms: rounded(median(atOneAge.group, atOneAge.measure)), cuts: atOneAge.group, survivors };
  }
  if (!quiet) return undefined;
  const isPinged = ({ test }: StreamRecord): boolean => test === 'pinged';
  const level = survivors.some(isPinged) ? 'tcp' : cuts.some(({ stream }) => isPinged(stream)) ? 'http' : undefined;
  return {
    kind: survivors.length > 0 ? 'idle' : 'undecided',
    ms: rounded(median(quiet, 'quietMs')),
    level,
    cuts: quiet,
    survivors,
  };
}

/** Nobody sets a timeout of 59.9 s, and we do not measure that finely. */
function rounded(ms: number): number {
  return ms < 10_000 ? ms : Math.round(ms / 1000) * 1000;
}

/** The age that a stream must pass to show that these were not cut by a fixed lifetime. */
export function ageToBeat(cuts: readonly Cut[]): number {
  return Math.max(median(cuts, 'quietMs'), Math.min(...cuts.map(({ ageMs }) => ageMs)));
}

/** Streams with traffic that outlived the cuts, whether counted from the request or from the connection. */
function survivorsOf(set: StreamSet, cuts: readonly Cut[]): StreamRecord[] {
  const requestToBeat = ageToBeat(cuts);
  const connectionToBeat = Math.min(...cuts.map(({ connectionMs }) => connectionMs));
  return set.streams.filter((stream) => {
    // Behind a buffer, a busy stream's bookmark may not have reached us.
    const hadTraffic =
      stream.test === 'pinged'
        ? !wasEndedByPeer(stream) || endedOnTime(set, stream)
        : stream.test === 'busy' || (!stream.test && stream.marks.length > 0);
    const provenMs = provenAgeMs(set, stream) - slackMs(set, stream);
    const isSameProtocol = cuts.some((cut) => cut.stream.protocol === stream.protocol);
    return (
      hadTraffic && isSameProtocol && provenMs > requestToBeat && provenMs + handshakeMs(stream) > connectionToBeat
    );
  });
}

/** The most cuts that agree on a measure, at more than one instant: at a single one, a restart would look the same. */
function steady(cuts: readonly Cut[], measure: Measure, needed: number): Cut[] | undefined {
  return largestGroup(cuts, measure, (group) => group.length >= needed && differIn(group, 'at'));
}

/** Streams of different ages that ended at one instant, which no timeout explains. */
export function simultaneousCuts(set: StreamSet): Cut[] | undefined {
  const timedOut = new Set(timeoutIn(set)?.cuts.map(({ stream }) => stream));
  const others = cutsIn(set).filter(({ stream }) => !timedOut.has(stream));
  return largestGroup(
    others,
    'at',
    (group) => differIn(group, 'ageMs') && differIn(group, 'connectionMs') && differIn(group, 'quietMs'),
  );
}

type Measure = 'at' | 'ageMs' | 'connectionMs' | 'quietMs';

function largestGroup(cuts: readonly Cut[], measure: Measure, counts: (group: Cut[]) => boolean): Cut[] | undefined {
  return cuts
    .map((seed) => cuts.filter((cut) => Math.abs(cut[measure] - seed[measure]) <= Math.max(cut.slackMs, seed.slackMs)))
    .filter(counts)
    .sort((a, b) => b.length - a.length)[0];
}

function differIn(cuts: readonly Cut[], measure: Measure): boolean {
  const values = cuts.map((cut) => cut[measure]);
  return Math.max(...values) - Math.min(...values) > DISTINCT_MS + Math.max(...cuts.map((cut) => cut.slackMs));
}

function median(cuts: readonly Cut[], measure: Measure): number {
  return cuts.map((cut) => cut[measure]).sort((a, b) => a - b)[Math.floor(cuts.length / 2)] ?? 0;
}
