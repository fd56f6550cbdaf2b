import type { StreamEnding, StreamRecord } from '../core/model/stream';
import { numberOf, objectOf, stringOf, type JsonObject } from '../core/objects/json';
import { parseObject, type ApiClient } from './client';
import { collectionName, collectionPath, type Collection } from './collection';
import { RequestError } from './errors';
import { LineSplitter } from './lines';

/** Marks kept from each end of a stream. */
const KEPT_MARKS = 25;

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: JsonObject;
}

export interface WatchRequest {
  collection: Collection;
  resourceVersion: string;
  timeoutSeconds: number;
  /** How long after `timeoutSeconds` we stop waiting for the server's end. */
  overdueMs: number;
  signal: AbortSignal;
  onOpen(): void;
  onEvent(event: WatchEvent): void;
}

export interface WatchStream {
  /** Filled in as the stream goes on. */
  record: StreamRecord;
  /** Never rejects. Gives the error, unless the stream ended cleanly or was cancelled. */
  done: Promise<RequestError | undefined>;
}

/** One watch request, with its timings and how it ended. */
export function openWatch(client: ApiClient, request: WatchRequest): WatchStream {
  const { collection, resourceVersion, timeoutSeconds, signal } = request;
  const path = collectionPath(collection, { watch: true, allowWatchBookmarks: true, resourceVersion, timeoutSeconds });
  const url = client.urlOf(path);
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const record: StreamRecord = {
    name: collectionName(collection),
    protocol: 'http/1.1',
    startedAt: Date.now(),
    timeoutSeconds,
    marks: [],
    events: 0,
  };
  let deadline: NodeJS.Timeout | undefined;
  let overdue = false;

  async function read(): Promise<void> {
    const body = await client.open(path, { signal, onPhase: (phase) => (record[`${phase}Ms`] = elapsed()) });
    record.headersMs = elapsed();
    // A dropped connection closes nothing. The server's own end is the one thing that is always due.
    deadline = setTimeout(
      () => {
        overdue = true;
        body.destroy(new Error(`no answer within ${timeoutSeconds} s: the watch should have ended`));
      },
      timeoutSeconds * 1000 + request.overdueMs,
    );
    request.onOpen();
    const lines = new LineSplitter();
    for await (const chunk of body as AsyncIterable<Buffer>) {
      for (const line of lines.push(chunk)) {
        const event = parseEvent(url, line);
        mark(record, event, elapsed());
        request.onEvent(event);
      }
    }
  }

  function end(error?: RequestError): RequestError | undefined {
    clearTimeout(deadline);
    const how = signal.aborted ? 'cancelled' : overdue ? 'silence' : howItEnded(record, error);
    const told = how === 'cancelled' ? undefined : error;
    record.ending = { how, atMs: elapsed(), status: told?.status, detail: told?.message };
    return told;
  }

  return {
    record,
    done: read().then(
      () => end(),
      (error: unknown) => end(RequestError.from(url, error)),
    ),
  };
}

function parseEvent(url: string, line: string): WatchEvent {
  const { type, object } = parseObject(line) ?? {};
  if (type === 'ADDED' || type === 'MODIFIED' || type === 'DELETED' || type === 'BOOKMARK') {
    return { type, object: objectOf(object) };
  }
  if (type !== 'ERROR') throw new RequestError(url, 'the stream holds something other than watch events');
  // 410 Gone arrives this way, inside a 200.
  const { code, message } = objectOf(object);
  const status = numberOf(code) ?? 500;
  throw new RequestError(url, `HTTP ${status}: ${stringOf(message) ?? ''}`, status);
}

function mark(record: StreamRecord, { type }: WatchEvent, atMs: number): void {
  if (type !== 'BOOKMARK') record.events++;
  if (record.marks.length >= 2 * KEPT_MARKS) record.marks.splice(KEPT_MARKS, 1);
  record.marks.push({ type: type === 'BOOKMARK' ? 'bookmark' : 'event', atMs });
}

function howItEnded(record: StreamRecord, error: RequestError | undefined): StreamEnding['how'] {
  if (!error) return 'clean';
  if (error.status !== undefined) return 'refused';
  if (record.headersMs === undefined || error.code !== 'ECONNRESET') return 'failed';
  // Node reports an orderly close in mid-response as ECONNRESET too, but calls it "aborted".
  return error.message.startsWith('aborted') ? 'cut' : 'reset';
}
