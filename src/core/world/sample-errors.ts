// Which errors in the logs of Ready pods are an alarm, and which are background.
import type { LogSample } from '../evidence/logs';
import type { ContainerFacts, Message, PodFacts } from '../model/facts';
import { MessageKeeper } from '../patterns/message-keeper';
import { TELEMETRY } from '../patterns/telemetry';
import { append } from '../util/collections';
import { entriesOf, type LogEntry } from './sample-entries';

const WINDOW_MS = 300_000;
/** Fewer are an accident. A stretch without an error proves something only if this many were due in it. */
const MIN_ERRORS = 5;
/** How many times its earlier share an error must have, to count as new. */
const RISE = 5;
/** Programs retry for this long after their pod is Ready. */
const SETTLE_MS = 15_000;
const START_UP_MS = 120_000;
/** Errors have ended after a silence of this many of their gaps. Traffic comes in bursts, so it takes a least time too. */
const SILENCE = { gaps: 10, leastMs: 30_000, leastIfIdleMs: 120_000 };
/** A line of progress with each error makes half, and a request may have two. */
const DOMINANT_LINES = { ofRequests: 0.3, other: 0.45 };
const OF_A_REQUEST = /\brequest\b.{0,60}\bfailed|\b(?:status|HTTP)\W{1,3}5\d\d\b|Internal Server Error/i;
const LINES_PER_REQUEST = 8;
const DOMINANT_REQUESTS = 0.25;
/** A quiet program's periodic task may fail this often, and be all that it logs. */
const BACKGROUND_PER_MINUTE = 12;
const REQUESTS = 'requests';

export interface Sampled {
  sample: LogSample;
  pod: PodFacts;
  container: ContainerFacts;
}

/** Errors of one pattern, or all answers of 5xx. */
export interface ErrorGroup {
  /** Those of the last five minutes. */
  entries: readonly LogEntry[];
  last: LogEntry;
  isRequests: boolean;
  /** How many requests, or else entries, were logged meanwhile. */
  outOf: number;
  perMinute: number;
  /** When it began, if the sample shows a time without it. */
  beganAt?: number;
  /** A pod of an older revision, if one logs enough to tell. */
  baseline?: { pod: PodFacts; count: number; outOf: number; hasIt: boolean };
}

export interface SampleErrors extends Sampled {
  /** Requests first, and then the most frequent. */
  groups: readonly ErrorGroup[];
  isDominant: boolean;
  /** They dominate, but nothing shows that they are new or that a request fails. */
  isSteady: boolean;
}

interface Selector {
  isRequests: boolean;
  has: (entry: LogEntry) => boolean;
}

/** `siblings` are the samples of the same workload. */
export function errorsInSample(sampled: Sampled, siblings: readonly Sampled[]): SampleErrors | undefined {
  const { sample, pod, container } = sampled;
  const older = siblings.filter(
    (each) =>
      each.container.name === container.name &&
      each.pod.revisionHash !== pod.revisionHash &&
      (each.pod.createdAt ?? 0) < (pod.createdAt ?? 0),
  );
  const all = servedEntries(sampled);
  const byKey = new Map<string, LogEntry[]>();
  for (const entry of all) if (entry.pattern) append(byKey, keyOf(entry), entry);
  const frequent = new Set([...byKey].flatMap(([key, { length }]) => (length >= MIN_ERRORS ? key : [])));
  const select = (key: string): Selector => ({ isRequests: key === REQUESTS, has: (entry) => keyOf(entry) === key });
  // Names and other words in an error split it into many patterns.
  const rare = {
    isRequests: false,
    has: (entry: LogEntry) => entry.isError && !entry.status && !frequent.has(keyOf(entry)),
  };
  const various = groupOf(sampled, rare, all, older);
  const groups = [...frequent]
    .flatMap((key) => groupOf(sampled, select(key), all, older) ?? [])
    .concat(various ?? [])
    .sort((a, b) => Number(b.isRequests) - Number(a.isRequests) || b.entries.length - a.entries.length);
  const errors = groups.filter(({ last }) => last.isError);
  const requests = errors.find(({ isRequests }) => isRequests);
  const failing = requests && failsRequests(requests, all) ? requests : undefined;
  const flood = failing ? [] : floodOf(sample, errors, all);
  const alarms = new Set([...errors.filter((group) => group !== various && isNew(group)), ...flood]);
  if (failing) alarms.add(failing);
  // What is logged with most failed requests says why they fail, at whatever level.
  const least = requests && alarms.has(requests) ? requests.perMinute / 2 : Infinity;
  const isReason = (group: ErrorGroup): boolean =>
    group.perMinute >= least && !isTelemetry(sample, group.last) && (isNew(group) || !(requests && isNew(requests)));
  const kept = groups.filter((group) => alarms.has(group) || isReason(group));
  const isSteady = !failing && !kept.some((group) => isNew(group) || saysRequestFailed(sample, group));
  return kept.length > 0
    ? { ...sampled, groups: kept, isDominant: !!failing || flood.length > 0, isSteady }
    : undefined;
}

export function shareOf({ entries, outOf }: ErrorGroup): number {
  return entries.length / outOf;
}

/** The lines that raise the alarm, for the rules that know them. Background errors reach no rule. */
export function sampleMessages({ sample, groups }: SampleErrors): Message[] {
  const { pod, container, lines } = sample;
  const keeper = new MessageKeeper();
  const speaker = { section: { isLog: true, isSample: true, lines: lines.length }, subject: pod, container };
  for (const index of groups.flatMap(({ last }) => (isTelemetry(sample, last) ? [] : last.indexes)))
    keeper.offer(lines[index] ?? '', speaker, () => ({ type: 'log', pod, container, line: index + 1 }));
  return keeper.messages;
}

/** What a pod logs before it is Ready harms no request. A sidecar's outbound calls answer none, though a gateway's do. */
function servedEntries({ sample, pod }: Sampled): LogEntry[] {
  const isAlone = pod.containers.filter(({ role }) => role !== 'init').length === 1;
  return entriesOf(sample).filter(({ at, isOutbound }) => at >= (pod.readyChangedAt ?? 0) && (isAlone || !isOutbound));
}

function keyOf({ status = 0, pattern = '' }: LogEntry): string {
  return status >= 500 ? REQUESTS : ` ${pattern}`;
}

/** What a group's share is taken of. */
function peersOf({ isRequests }: Selector, entries: readonly LogEntry[]): readonly LogEntry[] {
  return isRequests ? entries.filter(({ status }) => status) : entries;
}

/** Undefined for errors that are few, or have stopped. */
function groupOf(
  sampled: Sampled,
  selector: Selector,
  all: readonly LogEntry[],
  older: readonly Sampled[],
): ErrorGroup | undefined {
  const peers = peersOf(selector, all);
  const onset = onsetOf(peers.filter(selector.has), peers);
  const recent = peers.slice(onset).filter(({ at }) => at >= sampled.sample.sampledAt - WINDOW_MS);
  const entries = recent.filter(selector.has);
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last || entries.length < MIN_ERRORS) return undefined;
  const gapMs = Math.max(1000, last.at - first.at) / (entries.length - 1);
  const group = {
    entries,
    last,
    isRequests: selector.isRequests,
    outOf: recent.length,
    perMinute: 60_000 / gapMs,
    beganAt: onset > 0 ? peers[onset]?.at : undefined,
  };
  const after = recent.length - 1 - recent.indexOf(last);
  const wasDue = (after * entries.length) / (recent.length - after) >= MIN_ERRORS;
  const silenceMs = Math.max(gapMs * SILENCE.gaps, after > 0 ? SILENCE.leastMs : SILENCE.leastIfIdleMs);
  const hasEnded = wasDue || sampled.sample.sampledAt - last.at > silenceMs;
  if (hasEnded || (!group.isRequests && isOfStartUp(sampled, last, gapMs, after))) return undefined;
  return { ...group, baseline: baselineOf(selector, shareOf(group), older) };
}

/** The index among its peers at which an error's share rose most clearly, or 0 if it was always about the same. */
function onsetOf(own: readonly LogEntry[], peers: readonly LogEntry[]): number {
  let best = { index: 0, surprise: 0 };
  let index = 0;
  own.slice(0, 1 - MIN_ERRORS).forEach((entry, before) => {
    index = peers.indexOf(entry, index);
    const due = (index * (own.length - before)) / (peers.length - index);
    const surprise = due - before * RISE;
    // One of many steady errors is bound to be absent from some stretch, so this takes twice the proof.
    if (surprise >= MIN_ERRORS * 2 && surprise > best.surprise) best = { index, surprise };
  });
  return best.index;
}

/** A program that has got through may say so once, and then nothing. */
function isOfStartUp({ sample, pod }: Sampled, last: LogEntry, gapMs: number, entriesAfter: number): boolean {
  const sinceReady = last.at - (pod.readyChangedAt ?? 0);
  const isQuiet = sample.sampledAt - last.at > Math.max(gapMs * MIN_ERRORS, entriesAfter > 0 ? 0 : SETTLE_MS * 4);
  return sinceReady < SETTLE_MS || (sinceReady < START_UP_MS && isQuiet);
}

function baselineOf(selector: Selector, share: number, older: readonly Sampled[]): ErrorGroup['baseline'] {
  return older.flatMap((sampled) => {
    const peers = peersOf(selector, servedEntries(sampled));
    const count = peers.filter(selector.has).length;
    const due = share * peers.length;
    const hasIt = count > 0 && count * RISE > due;
    return hasIt || due >= MIN_ERRORS ? { pod: sampled.pod, count, outOf: peers.length, hasIt } : [];
  })[0];
}

function isNew({ beganAt, baseline }: ErrorGroup): boolean {
  return beganAt !== undefined || baseline?.hasIt === false;
}

/** A program may log only the requests that fail, or the calls of its own that do. */
function failsRequests(requests: ErrorGroup, all: readonly LogEntry[]): boolean {
  const { entries } = requests;
  const logged = all.filter(({ at }) => at >= (entries[0]?.at ?? 0)).length;
  const logsSuccess = all.some(({ status = 500 }) => status < 500);
  return shareOf(requests) >= DOMINANT_REQUESTS && (logsSuccess || entries.length * LINES_PER_REQUEST >= logged);
}

/** The errors that are most of a log, unless its requests are seen to succeed. */
function floodOf(sample: LogSample, errors: readonly ErrorGroup[], all: readonly LogEntry[]): ErrorGroup[] {
  const groups = errors.filter(
    (group) => !group.isRequests && !isTelemetry(sample, group.last) && (isNew(group) || !group.baseline),
  );
  const sum = (of: (group: ErrorGroup) => number): number => groups.reduce((total, group) => total + of(group), 0);
  const count = sum(({ entries }) => entries.length);
  const since = Math.min(...groups.map(({ entries }) => entries[0]?.at ?? 0));
  const served = all.filter(({ at, status = 500 }) => at >= since && status < 500).length;
  const isFrequent = count >= MIN_ERRORS * 2 && sum(({ perMinute }) => perMinute) > BACKGROUND_PER_MINUTE;
  const isOfRequests = groups.some((group) => saysRequestFailed(sample, group));
  return isFrequent && sum(shareOf) >= DOMINANT_LINES[isOfRequests ? 'ofRequests' : 'other'] && served * 2 < count
    ? groups
    : [];
}

function saysRequestFailed({ lines }: LogSample, { last }: ErrorGroup): boolean {
  return OF_A_REQUEST.test(lines[last.indexes[0] ?? 0] ?? '');
}

function isTelemetry({ lines }: LogSample, { indexes }: LogEntry): boolean {
  return indexes.some((index) => TELEMETRY.test(lines[index] ?? ''));
}
