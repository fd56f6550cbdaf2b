import type { StreamRecord } from '../model/stream';
import { ageAt, endTime, provenAgeMs, slackMs, type StreamSet } from './measure';

/** Closer than this, and its slack, two ends or two ages are not told apart. */
const DISTINCT_MS = 800;

/** A stream that ended before the age that it asked for. A proxy's cut can look perfectly clean. */
export interface Cut {
  stream: StreamRecord;
  at: number;
  ageMs: number;
  /** Since the last event or bookmark. */
  quietMs: number;
  slackMs: number;
}

export function cutsIn(set: StreamSet): Cut[] {
  return set.streams.flatMap((stream) => {
    const { ending, marks, headersMs = Infinity } = stream;
    if (!ending || !wasEndedByPeer(stream)) return [];
    const ageMs = ageAt(set, stream, ending.atMs);
    const slack = slackMs(set, stream);
    // An end within the first moment is a refusal, not a timeout.
    if (ageMs < DISTINCT_MS || ageMs >= stream.timeoutSeconds * 1000 - slack) return [];
    // What a buffering proxy lets go at the cut says nothing of when the server sent it.
    const wasBuffered = ending.atMs - headersMs < slack;
    const last = wasBuffered ? undefined : marks.findLast(({ type }) => type === 'event' || type === 'bookmark');
    return { stream, at: endTime(stream) ?? 0, ageMs, quietMs: last ? ending.atMs - last.atMs : ageMs, slackMs: slack };
  });
}

function wasEndedByPeer({ ending }: StreamRecord): boolean {
  // A proxy that had not sent the headers yet answers its own timeout with a 504.
  if (ending?.how === 'refused') return ending.status === 504 && !/too large/i.test(ending.detail ?? '');
  return ending?.how === 'clean' || ending?.how === 'cut' || ending?.how === 'reset' || ending?.how === 'stream-reset';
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
  const atOneAge = steady(cuts, 'ageMs', needed);
  const wasBusy = (cut: Cut): boolean => cut.ageMs - cut.quietMs > 2 * cut.slackMs;
  const afterOneSilence = steady(cuts, 'quietMs', needed);
  if (atOneAge?.some(wasBusy) && atOneAge.length >= (afterOneSilence?.length ?? 0)) {
    return { kind: 'lifetime', ms: median(atOneAge, 'ageMs'), cuts: atOneAge, survivors: [] };
  }
  if (!afterOneSilence) return undefined;
  const ms = median(afterOneSilence, 'quietMs');
  const protocols = new Set(afterOneSilence.map(({ stream }) => stream.protocol));
  const survivors = set.streams.filter(
    (stream) => protocols.has(stream.protocol) && provenAgeMs(set, stream) > ms + slackMs(set, stream),
  );
  const isPinged = ({ test }: StreamRecord): boolean => test === 'pinged';
  const level = survivors.some(isPinged)
    ? 'tcp'
    : afterOneSilence.some(({ stream }) => isPinged(stream))
      ? 'http'
      : undefined;
  return { kind: survivors.length > 0 ? 'idle' : 'undecided', ms, level, cuts: afterOneSilence, survivors };
}

/** The most cuts that agree on a measure, at more than one instant: at a single one, a restart would look the same. */
function steady(cuts: readonly Cut[], measure: 'ageMs' | 'quietMs', needed: number): Cut[] | undefined {
  return largestGroup(cuts, measure, (group) => group.length >= needed && differIn(group, 'at'));
}

/** Streams of different ages that ended at one instant, which no timeout explains. */
export function simultaneousCuts(set: StreamSet): Cut[] | undefined {
  const timedOut = new Set(timeoutIn(set)?.cuts.map(({ stream }) => stream));
  const others = cutsIn(set).filter(({ stream }) => !timedOut.has(stream));
  return largestGroup(others, 'at', (group) => differIn(group, 'ageMs') && differIn(group, 'quietMs'));
}

type Measure = 'at' | 'ageMs' | 'quietMs';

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
