import { objectOf, parseObject } from '../../core/util/json';
import { collectionPath, type Collection } from '../collection';
import type { ApiClient } from '../http/client';
import { isExpired, RequestError } from '../http/errors';

const ANSWER_WITHIN_MS = 3000;

/**
 * Whether a watch from that version would have been told anything, asked by the shortest watch that there is, on a
 * connection that is reused. False if the server refuses to say, and undefined if the request was lost.
 */
export async function hasEventsAfter(
  client: ApiClient,
  collection: Collection,
  resourceVersion: string,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  const path = collectionPath(collection, { watch: true, resourceVersion, timeoutSeconds: 1 });
  try {
    const text = await client.text(path, { signal, isSentOnce: true, answerWithinMs: ANSWER_WITHIN_MS });
    const { type, object } = parseObject(text.slice(0, text.indexOf('\n') + 1)) ?? {};
    // After a 410, nobody can tell what was missed.
    return type === 'ERROR' ? objectOf(object).code === 410 : text !== '' && type !== 'BOOKMARK';
  } catch (thrown) {
    const error = RequestError.from(client.urlOf(path), thrown);
    return error.status === undefined ? undefined : isExpired(error);
  }
}
