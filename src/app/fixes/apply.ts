// Carries out what was previewed, and nothing else.
import { setTimeout as sleep } from 'node:timers/promises';
import { RequestError } from '../../cluster/http/errors';
import type { Writer } from '../../cluster/writer';
import { authored, reversePatch } from '../../core/fixes/difference';
import type { Action } from '../../core/model/action';
import { fullName } from '../../core/model/ref';
import { numberOf, objectOf, stringOf, type JsonObject } from '../../core/util/json';
import type { UndoExtent } from '../../protocol/fix';
import { refusal, type Step } from './plan';

/** Each conflict is a status update that came between our read and our write. */
const MAX_TRIES = 8;
const OBSERVED_POLLS = 25;
const OBSERVED_POLL_MS = 200;

export interface Outcome {
  /** With the objects as they were and as they became. */
  done: Step[];
  /** Why the rest was not done. `stale` asks for a new plan, and `unknown` says that a write may have landed. */
  stopped?: { type: 'stale' | 'refused' | 'unknown'; why: string };
}

export async function apply(writer: Writer, steps: readonly Step[]): Promise<Outcome> {
  const done: Step[] = [];
  let current: Step | undefined;
  const stop = (type: 'stale' | 'refused' | 'unknown', why: string): Outcome => ({ done, stopped: { type, why } });
  try {
    // Nothing is written unless all of it still fits.
    for (current of steps.length > 1 ? steps : []) {
      const why = staleness(current, current.before && (await writer.read(current.write.ref)));
      if (why) return stop('stale', why);
    }
    for (current of steps) {
      const last = done.at(-1);
      if (last) await untilObserved(writer, last);
      const result = await commit(writer, current, done.length > 0);
      if (typeof result === 'string') return stop('stale', result);
      if (result) done.push(result);
    }
    return { done };
  } catch (error) {
    if (!current) throw error;
    const why = refusal(error instanceof Unconfirmed ? error.cause : error, current);
    return stop(error instanceof Unconfirmed ? 'unknown' : 'refused', why);
  }
}

/** What takes these steps back, last first. Nothing brings back what was deleted. */
export function undoOf(done: readonly Step[]): Action[] {
  return done.toReversed().flatMap(({ write: { ref: target }, before, after }): Action[] => {
    if (!after || isTerminating(after)) return [];
    if (!before) return [{ type: 'delete', target, uid: stringOf(objectOf(after.metadata).uid) }];
    const patch = reversePatch(before, after);
    return patch.length > 0 ? [{ type: 'patch', target, patchType: 'json', patch }] : [];
  });
}

/** How much of these steps Undo takes back. */
export function undoExtent(steps: readonly Step[]): UndoExtent {
  const count = undoOf(steps).length;
  return count === 0 ? 'none' : count < steps.length ? 'part' : 'all';
}

class Unconfirmed extends Error {}

/** Gives the reason if the step no longer fits, and nothing if an earlier step has made it needless. */
async function commit(writer: Writer, step: Step, isLater: boolean): Promise<Step | string | undefined> {
  const { write } = step;
  for (let tries = 1; ; tries++) {
    const before = step.before && (await writer.read(write.ref));
    const why = staleness(step, before);
    if (why) return isLater && write.verb === 'delete' && isGone(step, before) ? undefined : why;
    try {
      const after = await writer.commit(write, before);
      return { write, before, after: write.verb === 'delete' ? undefined : after };
    } catch (error) {
      const status = error instanceof RequestError ? error.status : undefined;
      if (!isRefusal(status)) {
        const landed = await readBack(writer, step).catch(() => undefined);
        if (landed) return landed;
        throw new Unconfirmed('', { cause: error });
      }
      if (status === 409 && write.verb === 'create') return `${fullName(write.ref)} was created since the preview.`;
      if ((status !== 409 && status !== 404) || !before || tries === MAX_TRIES) throw error;
    }
  }
}

/** etcd may commit a write that the API server has given up on with a 500, and a proxy may time out with a 408 or 499. */
function isRefusal(status: number | undefined): boolean {
  return status !== undefined && status >= 400 && status < 499 && status !== 408;
}

/** The step, if the object shows that its write has landed. One that does not show may still land. */
async function readBack(writer: Writer, step: Step): Promise<Step | undefined> {
  const { write, before, after } = step;
  const now = await writer.read(write.ref);
  if (write.verb === 'create') return now && { write, after: now };
  if (write.verb === 'patch') return staleness({ write, before: after, after: before }, now) ? undefined : step;
  return isGone(step, now) || (isTerminating(now) && !isTerminating(before)) ? step : undefined;
}

function isTerminating(object: JsonObject | undefined): boolean {
  return !!objectOf(object?.metadata).deletionTimestamp;
}

function staleness(step: Step, now: JsonObject | undefined): string | undefined {
  const { write, before, after } = step;
  if (!before) return undefined;
  if (!now || isGone(step, now)) return `${fullName(write.ref)} was ${now ? 'replaced' : 'deleted'} since the preview.`;
  // Controllers and other tools annotate all the time. Only what the fix overwrites counts there.
  const annotationsOf = (object: JsonObject | undefined): JsonObject =>
    objectOf(objectOf(object?.metadata).annotations);
  const [old, planned] = [annotationsOf(before), annotationsOf(after ?? before)];
  const touched = Object.keys({ ...old, ...planned }).filter((key) => old[key] !== planned[key]);
  const spec = (object: JsonObject): string => {
    const { metadata, ...body } = authored(object);
    return JSON.stringify([body, objectOf(metadata).finalizers, touched.map((key) => annotationsOf(object)[key])]);
  };
  return spec(now) === spec(before) ? undefined : `${fullName(write.ref)} was changed since the preview.`;
}

function isGone({ before }: Step, now: JsonObject | undefined): boolean {
  return objectOf(now?.metadata).uid !== objectOf(before?.metadata).uid;
}

/** A pod that is deleted before its controller has seen the new template comes back from the old one. */
async function untilObserved(writer: Writer, { write, after }: Step): Promise<void> {
  const generation = numberOf(objectOf(after?.metadata).generation) ?? 0;
  let object = after;
  for (let polls = 0; polls < OBSERVED_POLLS; polls++) {
    if ((numberOf(objectOf(object?.status).observedGeneration) ?? Infinity) >= generation) return;
    await sleep(OBSERVED_POLL_MS);
    object = await writer.read(write.ref);
  }
}
