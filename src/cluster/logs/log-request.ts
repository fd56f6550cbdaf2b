import { parseLogLine, type LogLine } from '../../core/logs/cursor';
import type { ObjectRef } from '../../core/model/ref';
import { logPath } from '../collection';
import type { ApiClient } from '../http/client';
import { RequestError } from '../http/errors';
import { silenceError } from '../http/request';

const MAX_LINE_BYTES = 16 * 2 ** 10;
const NEWLINE = 0x0a;
/** A followed stream sends its headers at once, unless the route holds them back. */
const FOLLOW_ANSWER_MS = 5000;
const REPLY_SILENCE_MS = 15_000;
/** The kubelet has sent its 200 by the time that it fails, so it says so in the body, with no stamp. */
const COMPLAINT = /^(?:unable to retrieve container logs|failed to |unexpected stream type|rpc error: )/;

export const NODE_COMPLAINT = 'ERR_NODE_COMPLAINT';

export interface LogRequest {
  pod: ObjectRef;
  container: string;
  query: { follow?: boolean; previous?: boolean; sinceTime?: string; tailLines?: number };
  signal: AbortSignal;
  /** It fails once nothing has come for this long. */
  silenceMs?: number;
  onOpen?(): void;
  /** The reply is read no further until this resolves. */
  onLines: (lines: LogLine[]) => void | Promise<void>;
}

/** One request for a log. Resolves at a clean end, with the last line if it has no newline. */
export async function requestLog(client: ApiClient, request: LogRequest): Promise<LogLine | undefined> {
  const { pod, container, query, signal, silenceMs = REPLY_SILENCE_MS } = request;
  const path = logPath(pod, { container, timestamps: true, ...query });
  const body = await client.open(path, {
    signal,
    headers: { accept: '*/*', 'accept-encoding': 'identity' },
    ownConnection: query.follow,
    answerWithinMs: query.follow ? FOLLOW_ANSWER_MS : undefined,
  });
  const timer = setTimeout(() => body.destroy(silenceError(silenceMs)), silenceMs);
  const splitter = new LogSplitter();
  try {
    request.onOpen?.();
    for await (const chunk of body as AsyncIterable<Buffer>) {
      timer.refresh();
      const lines = splitter.push(chunk).map(parseLogLine);
      if (lines.length > 0) await request.onLines(lines);
    }
  } catch (error) {
    throw RequestError.from(client.urlOf(path), error);
  } finally {
    clearTimeout(timer);
  }
  const rest = splitter.rest();
  if (COMPLAINT.test(rest)) throw new RequestError(client.urlOf(path), rest, undefined, NODE_COMPLAINT);
  return rest ? parseLogLine(rest) : undefined;
}

/** Splits a log into whole lines, and keeps only the start of a huge one. */
export class LogSplitter {
  private pending: Buffer[] = [];
  private pendingBytes = 0;

  push(chunk: Buffer): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.keep(chunk.subarray(start, end));
      lines.push(this.rest());
      this.pending = [];
      this.pendingBytes = 0;
      start = end + 1;
    }
    this.keep(chunk.subarray(start));
    return lines;
  }

  rest(): string {
    return Buffer.concat(this.pending).toString();
  }

  private keep(bytes: Buffer): void {
    const kept = bytes.subarray(0, MAX_LINE_BYTES - this.pendingBytes);
    if (kept.length > 0) this.pending.push(kept);
    this.pendingBytes += kept.length;
  }
}
