import { objectOf, stringOf, type JsonObject } from '../../core/util/json';
import type { Collection } from '../collection';
import type { ApiClient } from '../http/client';
import { RequestError } from '../http/errors';
import { listPages } from '../list';
import { WatchLoop } from './watch-loop';

/** A quiet watch and a held one look the same, so the object is polled after this long without an event. */
const POLL_AFTER_MS = 1200;
/** A poll on a dead connection must not hold up the next, and a slow server must not be flooded. */
const MAX_POLLS_AT_ONCE = 3;

export interface ObjectUpdate {
  /** Absent, with no error, if there is no such object. */
  object?: JsonObject;
  error?: RequestError;
  /** The watch had had a whole poll's time to deliver the state before this one, and did not. */
  isOverdue: boolean;
}

/** Reports each newer state of one object, by a watch or by a poll, whichever is first. */
export function followObject(
  client: ApiClient,
  collection: Collection,
  signal: AbortSignal,
  onSighting: (sighting: ObjectUpdate) => void,
): void {
  const newest = { watch: -1, any: -1 };
  let polls = 0;

  function see(by: 'watch' | 'poll', object: JsonObject | undefined): void {
    const resourceVersion = versionOf(object);
    const isOverdue = by === 'poll' && newest.watch < newest.any && newest.watch >= 0;
    if (by === 'watch') newest.watch = Math.max(newest.watch, resourceVersion);
    // A held watch delivers late what a poll has already overtaken.
    if (signal.aborted || (object && resourceVersion <= newest.any)) return;
    newest.any = Math.max(newest.any, resourceVersion);
    if (by === 'watch') timer.refresh();
    onSighting({ object, isOverdue });
  }

  async function poll(): Promise<void> {
    if (polls >= MAX_POLLS_AT_ONCE) return;
    polls++;
    try {
      for await (const { objects } of listPages(client, collection, signal)) see('poll', objects[0]);
    } catch (error) {
      if (!signal.aborted) onSighting({ error: RequestError.from('', error), isOverdue: false });
    }
    polls--;
  }

  const timer = setInterval(() => void poll(), POLL_AFTER_MS);
  const sink = {
    relist: () => {
      const listed: JsonObject[] = [];
      return { add: (objects: JsonObject[]) => void listed.push(...objects), commit: () => see('watch', listed[0]) };
    },
    upsert: (object: JsonObject) => see('watch', object),
    remove: () => see('watch', undefined),
  };
  const loop: WatchLoop = new WatchLoop(client, collection, sink, () => {
    if (loop.error && loop.confirmedAt === undefined && newest.any < 0 && !signal.aborted)
      onSighting({ error: loop.error, isOverdue: false });
  });
  signal.addEventListener('abort', () => {
    clearInterval(timer);
    loop.stop();
  });
  void loop.run();
}

/** One object's versions are increasing numbers on every server that stores it in etcd. */
function versionOf(object: JsonObject | undefined): number {
  return Number(stringOf(objectOf(object?.metadata).resourceVersion) ?? 0);
}
