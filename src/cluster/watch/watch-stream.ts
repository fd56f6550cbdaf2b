import { randomUUID } from 'node:crypto';
import type { StreamEnding, StreamMark, StreamRecord, StreamTest } from '../../core/model/stream';
import { numberOf, objectOf, parseObject, stringOf, type JsonObject } from '../../core/util/json';
import { collectionName, collectionPath, type Collection, type Query } from '../collection';
import type { ApiClient } from '../http/client';
import { RequestError } from '../http/errors';
import { PING_UNANSWERED } from '../http/http2';
import { LineSplitter } from '../http/lines';
import type { RequestSettings } from '../http/request';
import { retryAfterMs } from '../http/throttle';

const KEPT_MARKS = 50;
/** If we were paused, the end may be waiting to be read. */
const LAST_LOOK_MS = 200;

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: JsonObject;
}

export interface WatchRequest {
  collection: Collection;
  query: Query;
  timeoutSeconds: number;
  /** How long after `timeoutSeconds` we stop waiting for the server's end. */
  overdueMs: number;
  signal: AbortSignal;
  test?: StreamTest;
  settings?: Pick<RequestSettings, 'protocol' | 'headers' | 'pingWithinMs' | 'answerWithinMs'>;
  onOpen?(): void;
  onEvent?(event: WatchEvent): void;
}

export interface WatchStream {
  /** Filled in as the stream goes on. */
  record: StreamRecord;
  /** Never rejects. Gives the error, unless the stream ended cleanly or was cancelled. */
  done: Promise<RequestError | undefined>;
}

/** One watch request on a connection of its own, with its timings and how it ended. */
export function openWatch(client: ApiClient, request: WatchRequest): WatchStream {
  const { collection, query, timeoutSeconds, signal, test, settings } = request;
  const path = collectionPath(collection, { watch: true, ...query, timeoutSeconds });
  const url = client.urlOf(path);
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const record: StreamRecord = {
    id: randomUUID(),
    name: collectionName(collection),
    test,
    protocol: settings?.protocol ?? 'http/1.1',
    startedAt: Date.now(),
    timeoutSeconds,
    marks: [],
    events: 0,
  };
  const overdue = new AbortController();
  let deadline: NodeJS.Timeout | undefined;

  // A dropped connection closes nothing. The server's own end is the one thing that is always due.
  function expectEnd(): void {
    clearTimeout(deadline);
    const giveUp = (): void => void (deadline = setTimeout(() => overdue.abort(), LAST_LOOK_MS));
    deadline = setTimeout(giveUp, timeoutSeconds * 1000 + request.overdueMs);
  }

  async function read(): Promise<void> {
    const body = await client.open(path, {
      ...settings,
      // Compression makes some proxies hold events back, so only a probe asks for it.
      headers: { 'accept-encoding': 'identity', ...settings?.headers },
      signal: AbortSignal.any([signal, overdue.signal]),
      ownConnection: true,
      skipsQueue: test !== undefined,
      onPhase: (phase) => {
        if (phase !== 'dns') record[`${phase}Ms`] = elapsed();
        if (phase === 'sent') expectEnd();
      },
      onResend: () => {
        clearTimeout(deadline);
        record.sentMs = undefined;
      },
      onFrame: (frame) => mark(record, frame, elapsed()),
    });
    record.headersMs = elapsed();
    // The server's clock starts when it takes the request from its queue.
    expectEnd();
    request.onOpen?.();
    const lines = new LineSplitter(url);
    for await (const chunk of body as AsyncIterable<Buffer>) {
      for (const line of lines.push(chunk)) {
        const event = parseEvent(url, line);
        mark(record, event.type === 'BOOKMARK' ? 'bookmark' : 'event', elapsed());
        request.onEvent?.(event);
      }
    }
  }

  function end(thrown?: RequestError): RequestError | undefined {
    clearTimeout(deadline);
    const isOverdue = overdue.signal.aborted;
    const error = isOverdue
      ? new RequestError(url, `no answer within ${timeoutSeconds} s: the watch should have ended`)
      : thrown;
    const how = signal.aborted ? 'cancelled' : isOverdue ? 'silence' : howItEnded(record, error);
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
  const { code, message, details } = objectOf(object);
  const status = numberOf(code) ?? 500;
  const pauseMs = retryAfterMs(numberOf(objectOf(details).retryAfterSeconds), 0);
  throw new RequestError(url, `HTTP ${status}: ${stringOf(message)?.slice(0, 2000) ?? ''}`, status, undefined, pauseMs);
}

function mark(record: StreamRecord, type: StreamMark['type'], atMs: number): void {
  if (type === 'event') record.events++;
  const { marks } = record;
  marks.push({ type, atMs });
  if (marks.length <= KEPT_MARKS) return;
  // The most crowded one goes, so that a silence is never made up.
  const gaps = marks.slice(2).map((after, index) => after.atMs - (marks[index]?.atMs ?? 0));
  marks.splice(gaps.indexOf(Math.min(...gaps)) + 1, 1);
}

function howItEnded(record: StreamRecord, error: RequestError | undefined): StreamEnding['how'] {
  if (!error) return 'clean';
  if (error.status !== undefined) return 'refused';
  if (record.sentMs === undefined) return 'failed';
  if (error.code === PING_UNANSWERED || error.code === 'ETIMEDOUT') return 'silence';
  if (error.code === 'ERR_HTTP2_STREAM_ERROR') return 'stream-reset';
  if (error.code === 'ERR_HTTP2_SESSION_ERROR') return 'cut';
  if (error.code !== 'ECONNRESET' && error.code !== 'EPIPE') return 'failed';
  // Node reports an orderly close in mid-response as ECONNRESET too, under other words.
  return /^(?:aborted|socket hang up)/.test(error.message) ? 'cut' : 'reset';
}
