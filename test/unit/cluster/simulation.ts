import { PassThrough } from 'node:stream';
import { onTestFinished, vi } from 'vitest';
import { silenceError, type Reply, type RequestSettings } from '../../../src/cluster/http/request';

// Runs the real client on a made-up network and clock, so that minutes of waiting take milliseconds and repeat exactly.
// A test file mocks src/cluster/http1 with `network`, and node:timers/promises with `timers`.

export interface Exchange {
  url: URL;
  /** Of the made-up clock. */
  at: number;
  isWatch: boolean;
  /** Until it is answered in full, or given up. */
  isPending: boolean;
  start(this: void, status: number, headers?: Record<string, string>): PassThrough;
  answer(this: void, status: number, body: object, headers?: Record<string, string>): void;
  fail(this: void, code: string): void;
}

let serve: (exchange: Exchange) => void;

export const network = {
  requestOverHttp1: ({ path }: { path: string }, settings: RequestSettings & { answerWithinMs: number }) =>
    new Promise<Reply>((resolve, reject) => {
      const { signal, answerWithinMs, onPhase } = settings;
      const body = new PassThrough();
      const end = (error: Error) => (reject(error), body.destroy(error));
      const cancel = () => end(new Error('cancelled'));
      const timer = setTimeout(() => end(silenceError(answerWithinMs)), answerWithinMs);
      const url = new URL(path, 'http://127.0.0.1');
      const exchange: Exchange = {
        url,
        at: Date.now(),
        isWatch: url.searchParams.has('watch'),
        get isPending() {
          return !body.destroyed && !body.writableEnded;
        },
        start(status, headers = {}) {
          clearTimeout(timer);
          resolve({ status, headers, body });
          return body;
        },
        answer: (status, reply, headers) => void exchange.start(status, headers).end(JSON.stringify(reply)),
        fail: (code) => void end(Object.assign(new Error(code === 'ECONNRESET' ? 'aborted' : 'connect'), { code })),
      };
      body.on('error', () => {});
      body.on('close', () => (clearTimeout(timer), signal?.removeEventListener('abort', cancel)));
      if (signal?.aborted) return void cancel();
      signal?.addEventListener('abort', cancel);
      onPhase?.('sent');
      setTimeout(() => exchange.isPending && serve(exchange), 5);
    }),
};

export const timers = {
  setImmediate: () => Promise.resolve(),
  setTimeout: (ms: number, _value?: undefined, { signal }: { signal?: AbortSignal } = {}) =>
    new Promise<void>((resolve, reject) => {
      const cancel = () => (clearTimeout(timer), reject(new Error('cancelled')));
      const timer = setTimeout(() => (signal?.removeEventListener('abort', cancel), resolve()), ms);
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel, { once: true });
    }),
};

/** Gives the requests as they arrive. `seed` fixes the jitter. */
export function simulate(server: (exchange: Exchange) => void, seed = 1): Exchange[] {
  const exchanges: Exchange[] = [];
  const { random } = Math;
  serve = (exchange) => (exchanges.push(exchange), server(exchange));
  vi.useRealTimers();
  vi.useFakeTimers({ now: 1_800_000_000_000, toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  let state = seed;
  Math.random = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  onTestFinished(() => {
    vi.useRealTimers();
    Math.random = random;
  });
  return exchanges;
}

export const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);
