import { setImmediate } from 'node:timers/promises';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../core/util/json';
import { apiVersionOf, collectionPath, type Collection } from './collection';
import type { ApiClient } from './http/client';
import { overLimit, RequestError } from './http/errors';

/** Half of kubectl’s: the collector copies a parsed page while it is worked on, which costs more than the requests. */
const PAGE_SIZE = 250;
/** Over three times the pods that Kubernetes supports. */
const MAX_OBJECTS = 500_000;
/** A filtered page may be short, or empty. */
const MAX_PAGES = 2000;

export interface Page {
  objects: JsonObject[];
  resourceVersion: string;
}

/** The server prepares one page while the caller works on the one before. */
export async function* listPages(
  client: ApiClient,
  collection: Collection,
  signal?: AbortSignal,
): AsyncGenerator<Page> {
  const { kind } = collection;
  const url = client.urlOf(collectionPath(collection, {}));
  // With version 0 the server would ignore the limit.
  const start = collection.isFromCache ? { resourceVersion: 1, resourceVersionMatch: 'NotOlderThan' } : {};
  const reading = new AbortController();
  const cancel = (): void => reading.abort();
  const ask = (token?: string): Promise<JsonObject> => {
    const path = collectionPath(collection, { limit: PAGE_SIZE, ...(token ? { continue: token } : start) });
    const reply = client.json(path, { signal: reading.signal });
    // It may fail before it is awaited, or after the caller has left.
    reply.catch(() => {});
    return reply;
  };
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  let next: Promise<JsonObject> | undefined = ask();
  let count = 0;
  let lastToken: string | undefined;
  try {
    for (let pages = 1; next; pages++) {
      const reply: JsonObject = await next;
      if (!('items' in reply)) throw new RequestError(url, 'the reply is not a list; is this a Kubernetes API server?');
      const metadata = objectOf(reply.metadata);
      const token = stringOf(metadata.continue);
      const items = objectsOf(reply.items);
      count += items.length;
      if (count > MAX_OBJECTS) throw overLimit(url, `the list has more than ${MAX_OBJECTS} objects`);
      if (token && pages === MAX_PAGES) throw overLimit(url, `the list has more than ${MAX_PAGES} pages`);
      if (token && token === lastToken) throw overLimit(url, 'the list never ends: the server repeats the same page');
      lastToken = token;
      next = token ? ask(token) : undefined;
      // The request leaves only when the event loop turns, which the caller's work would put off.
      if (next) await setImmediate();
      yield {
        // The items of a list do not say what they are.
        objects: items.map((item) => ({ apiVersion: apiVersionOf(kind), kind: kind.kind, ...item })),
        resourceVersion: stringOf(metadata.resourceVersion) ?? '',
      };
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    if (next) cancel();
  }
}
