import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { Protocol } from '../../core/model/stream';

export type Phase = 'dns' | 'connect' | 'tls' | 'sent';

export interface RequestSettings {
  signal?: AbortSignal;
  headers?: Record<string, string>;
  /** For `Writer` alone. HTTP/1.1 only. */
  write?: { method: string; body: string };
  /** How long the headers, and then each chunk of a whole reply, may take. */
  answerWithinMs?: number;
  /** Sent at once and only once, whatever else is in flight: for a request that is being timed. */
  skipsQueue?: boolean;
  /** Not sent again after a 429. Streams and writes never are. */
  isSentOnce?: boolean;
  protocol?: Protocol;
  /** On a new connection that is not reused. HTTP/2 requests always are. */
  ownConnection?: boolean;
  /** Sends a PING each second, and fails if one takes longer than this. HTTP/2 only. */
  pingWithinMs?: number;
  /** A pod answers it, whose 401 and whose clock are not the cluster's. */
  isProxied?: boolean;
  onPhase?: (phase: Phase) => void;
  /** The request was turned away and may be sent again, perhaps much later. Its phases then start over. */
  onResend?: () => void;
  onFrame?: (frame: 'ping' | 'goaway') => void;
  /** Called at the headers, whatever the status. */
  onReply?: (reply: Reply) => void;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
  /** On HTTP/1.1. */
  socket?: Socket;
  /** On HTTP/2. */
  h2Settings?: string;
}

export const NO_ANSWER = 'ERR_NO_ANSWER';

export function silenceError(ms: number): Error {
  return codedError(`no answer within ${ms < 1000 ? `${Math.ceil(ms)} ms` : `${Math.round(ms / 1000)} s`}`, NO_ANSWER);
}

/** For a recording, which keeps an error's message and not its code. */
export function isSilence(message: string): boolean {
  return message.includes('no answer within');
}

/** With a code, as Node's own errors have. */
export function codedError(message: string, code: string | undefined): Error {
  return Object.assign(new Error(message), { code });
}

/** A name with several addresses fails once for each, under an empty message. */
export function firstFailure(error: unknown): unknown {
  return error instanceof AggregateError ? error.errors[0] : error;
}
