import { objectOf, objectsOf, stringOf, type JsonObject } from '../core/objects/json';
import type { ApiClient } from './client';
import { apiVersionOf, collectionPath, type Collection } from './collection';
import { RequestError } from './errors';

const PAGE_SIZE = 500;
/** A million objects: a server that still has more is repeating itself. */
const MAX_PAGES = 2000;

export interface Page {
  objects: JsonObject[];
  resourceVersion: string;
}

export async function* listPages(
  client: ApiClient,
  collection: Collection,
  signal?: AbortSignal,
): AsyncGenerator<Page> {
  const { kind } = collection;
  const url = client.urlOf(collectionPath(collection, {}));
  let token: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const reply = await client.json(collectionPath(collection, { limit: PAGE_SIZE, continue: token }), { signal });
    if (!('items' in reply)) throw new RequestError(url, 'the reply is not a list; is this a Kubernetes API server?');
    const metadata = objectOf(reply.metadata);
    yield {
      // The items of a list do not say what they are.
      objects: objectsOf(reply.items).map((item) => ({ apiVersion: apiVersionOf(kind), kind: kind.kind, ...item })),
      resourceVersion: stringOf(metadata.resourceVersion) ?? '',
    };
    token = stringOf(metadata.continue);
    if (!token) return;
  }
  throw new RequestError(url, `the list has more than ${MAX_PAGES} pages`);
}
