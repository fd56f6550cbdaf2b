import type { Message } from '../../core/model/facts';
import { messageOf } from '../../core/model/input-error';
import { maskShapes } from '../../core/redact/shapes';
import { objectOf, stringOf } from '../../core/util/json';
import { firstFailure, NO_ANSWER } from './request';

const OVER_LIMIT = 'ERR_OVER_LIMIT';

/** A request that failed, with the server's or the network's own words. */
export class RequestError extends Error {
  constructor(
    readonly url: string,
    detail: string,
    readonly status?: number,
    readonly code?: string,
    /** How long the server asked us to stay away. */
    readonly retryAfterMs?: number,
  ) {
    super(maskShapes(detail));
  }

  static ofStatus(url: string, status: number, body: string, retryAfterMs?: number): RequestError {
    return new RequestError(url, `HTTP ${status}: ${statusMessage(body)}`, status, undefined, retryAfterMs);
  }

  static from(url: string, error: unknown): RequestError {
    if (error instanceof RequestError) return error;
    const cause = firstFailure(error);
    const code = stringOf(objectOf(cause).code);
    const text = messageOf(cause).trim();
    return new RequestError(
      url,
      code && !text.includes(code) && code !== NO_ANSWER ? `${text} (${code})` : text,
      undefined,
      code,
    );
  }

  asMessage(): Message {
    return clientMessage(this.url, `${this.url}: ${this.message}`);
  }
}

export function clientMessage(url: string, text: string): Message {
  return { source: 'client', text, origin: { type: 'request', url } };
}

function statusMessage(body: string): string {
  try {
    return stringOf(objectOf(JSON.parse(body)).message)?.slice(0, 20_000) ?? body.slice(0, 200);
  } catch {
    // A health check lists what failed, after much that passed.
    const failed = body.match(/^\[-\].*/gm);
    if (failed) return failed.join(' ').slice(0, 400);
    // A proxy's error page.
    const words = body.slice(0, 2000).replace(/<[^<>]*>/g, ' ');
    return words.replace(/\s+/g, ' ').trim().slice(0, 200);
  }
}

/** The reply broke one of our limits, as it will if it is asked for again. */
export function overLimit(url: string, detail: string): RequestError {
  return new RequestError(url, detail, undefined, OVER_LIMIT);
}

export function isOverLimit(error: RequestError): boolean {
  return error.code === OVER_LIMIT;
}

export function isDenied(error: unknown): boolean {
  return error instanceof RequestError && error.status === 403;
}

/** The server has compacted that resourceVersion or continue token away. */
export function isExpired(error: RequestError): boolean {
  return error.status === 410;
}

/** This server's cache is behind the one that gave us the resourceVersion, or etcd was restored. */
export function isVersionTooNew(error: RequestError): boolean {
  return /too large resource version/i.test(error.message);
}
