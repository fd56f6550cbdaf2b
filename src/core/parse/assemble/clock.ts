// A paste gives ages here and dates there, and never says when it was taken. Everything is put on one made-up clock,
// so that rules can tell now from history as they do on a cluster.
import { isObject, numberOf, objectOf, objectsOf, timeOf, type JsonObject } from '../../util/json';
import type { EventRow } from '../shapes/parsed-object';
import type { MergedObject } from './merge';

/** Before any time in a log, so that no line of one is ever taken for history. */
export const TEXT_NOW = Date.UTC(1999, 11, 31);
/** A pod that is well, in a text that does not say since when, has been so for a while. */
const SETTLED_MS = 3_600_000;
/** Older ages are printed in whole minutes, or worse. */
const PRECISE_SECONDS = 600;
const TIME_FIELD = /(?:Time|Timestamp|At)$/;
const MAX_DEPTH = 8;

export function agoOnClock(seconds: number | undefined): number | undefined {
  return seconds === undefined ? undefined : TEXT_NOW - seconds * 1000;
}

/** Rewrites the times of objects, and gives dated events their ages. */
export function setClock(
  objects: readonly MergedObject[],
  events: readonly EventRow[],
  isTroubled: (shown: MergedObject) => boolean,
): void {
  const agesOf = (wanted: string): Map<string | undefined, number | undefined> =>
    new Map(events.filter(({ reason }) => reason === wanted).map((row) => [row.subject?.name, row.ageSeconds]));
  const [scheduled, started, scaled] = [agesOf('Scheduled'), agesOf('Starting'), agesOf('ScalingReplicaSet')];
  const dated = objects.map((shown) => {
    const { kind, name } = shown.ref;
    const created = timeOf(objectOf(shown.raw.metadata).creationTimestamp);
    const latest = timesIn(shown.raw).reduce((a, b) => Math.max(a, b), 0);
    // A node that has not changed since it was made is as old as its kubelet.
    const isNewNode =
      kind === 'Node' && latest === created && objectsOf(objectOf(shown.raw.status).conditions).length > 0;
    const placedAge = kind === 'Pod' ? scheduled.get(name) : isNewNode ? started.get(name) : undefined;
    // A description dates a pod from its start on a node, and a row from its creation, which may be long before.
    const isDatedByStart = shown.parsed.at(-1)?.view === 'description';
    const age = isDatedByStart ? (placedAge ?? shown.ageSeconds) : (shown.ageSeconds ?? placedAge);
    return {
      shown,
      age,
      latest,
      now: age === undefined || !created ? undefined : Math.max(latest, created + age * 1000),
    };
  });
  const precise = dated.find(({ age = Infinity, now }) => now && age < PRECISE_SECONDS)?.now;
  const newest = [...dated.map(({ latest }) => latest), ...events.map(({ lastAt = 0 }) => lastAt)].reduce(
    (a, b) => Math.max(a, b),
    0,
  );
  const ageAt = (time: number): number => (Math.max(precise ?? 0, newest) - time) / 1000;
  for (const event of events) {
    if (event.lastAt) event.ageSeconds = ageAt(event.lastAt);
    if (event.firstAt) event.firstAgeSeconds = ageAt(event.firstAt);
  }
  for (const { shown, age, latest, now: own } of dated) {
    const isKnown = own !== undefined && (age ?? 0) < PRECISE_SECONDS;
    const guess = isTroubled(shown) ? latest : Math.max(own ?? 0, latest + SETTLED_MS);
    const now = isKnown ? own : precise !== undefined && precise >= latest ? precise : guess;
    shift(shown.raw, TEXT_NOW - now);
    if (shown.ref.kind === 'Deployment') dateProgress(shown.raw, agoOnClock(scaled.get(shown.ref.name)));
    const metadata = objectOf(shown.raw.metadata);
    const created = agoOnClock(shown.ageSeconds ?? age);
    shown.raw.metadata = {
      ...metadata,
      // Without an age, a pod that has waited for hours would seem to be brand new.
      creationTimestamp: created
        ? new Date(Math.max(1, created)).toISOString()
        : now === latest
          ? undefined
          : metadata.creationTimestamp,
      deletionTimestamp:
        metadata.deletionTimestamp ??
        (metadata.isTerminating
          ? new Date(TEXT_NOW - (numberOf(metadata.overdueSeconds) ?? 0) * 1000).toISOString()
          : undefined),
    };
  }
}

/** `describe` dates no condition, but its last event says when the rollout moved. */
function dateProgress({ status }: JsonObject, time: number | undefined): void {
  const progress = objectsOf(objectOf(status).conditions).find(({ type }) => type === 'Progressing');
  if (progress && time) progress.lastUpdateTime ??= new Date(time).toISOString();
}

function timesIn(raw: JsonObject): number[] {
  const times: number[] = [];
  eachTime(raw, 0, (_, key, time) => key !== 'deletionTimestamp' && times.push(time));
  return times;
}

function shift(raw: JsonObject, by: number): void {
  eachTime(raw, 0, (parent, key, time) => (parent[key] = new Date(Math.max(1, time + by)).toISOString()));
}

function eachTime(
  value: unknown,
  depth: number,
  visit: (parent: JsonObject, key: string, time: number) => unknown,
): void {
  if (depth > MAX_DEPTH) return;
  if (Array.isArray(value)) for (const item of value) eachTime(item, depth + 1, visit);
  if (!isObject(value)) return;
  for (const [key, field] of Object.entries(value)) {
    const time = TIME_FIELD.test(key) ? timeOf(field) : undefined;
    if (time) visit(value, key, time);
    else if (key !== 'spec') eachTime(field, depth + 1, visit);
  }
}
