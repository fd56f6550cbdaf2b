import type { Readable } from 'node:stream';
import { overLimit } from './errors';
import { Gate } from './gate';
import { silenceError } from './request';

const MIB = 2 ** 20;
const MAX_REPLY_BYTES = 256 * MIB;
/** Twice what an API server allows itself for a request, for a slow link's sake. */
const MAX_REPLY_MS = 120_000;
const LARGE_BYTES = 16 * MIB;
const ERROR_BYTES = MIB;
const ERROR_MS = 3000;

/** Reads whole replies, within limits of size and time. */
export class BodyReader {
  /** Large replies take turns, or a server that floods them all would fill the memory within each one's limit. */
  private readonly large = new Gate(1);

  async read(url: string, body: Readable, silenceMs: number): Promise<string> {
    const chunks: Buffer[] = [];
    let size = 0;
    let leave: (() => void) | undefined;
    let isQueued = false;
    const silence = setTimeout(() => isQueued || body.destroy(silenceError(silenceMs)), silenceMs);
    const deadline = setTimeout(
      () => body.destroy(overLimit(url, `the reply did not end within ${MAX_REPLY_MS / 1000} s`)),
      MAX_REPLY_MS,
    );
    try {
      for await (const chunk of body as AsyncIterable<Buffer>) {
        size += chunk.length;
        if (size > MAX_REPLY_BYTES) throw overLimit(url, `the reply is larger than ${MAX_REPLY_BYTES / MIB} MiB`);
        chunks.push(chunk);
        if (size > LARGE_BYTES && !leave) {
          isQueued = true;
          leave = await this.large.enter();
          isQueued = false;
        }
        silence.refresh();
      }
    } finally {
      clearTimeout(silence);
      clearTimeout(deadline);
      leave?.();
    }
    return Buffer.concat(chunks).toString();
  }
}

/** The status has said that the request failed, so the start of the explanation will do. Never rejects. */
export async function readErrorBody(body: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  const deadline = setTimeout(() => body.destroy(silenceError(ERROR_MS)), ERROR_MS);
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= ERROR_BYTES) break;
    }
  } catch {
    // What came before the failure is still worth telling.
  }
  clearTimeout(deadline);
  return Buffer.concat(chunks).toString();
}
