import http2 from 'node:http2';
import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import type { Outgoing } from './http1';
import { codedError, silenceError, type Reply, type RequestSettings } from './request';

export const PING_UNANSWERED = 'ERR_PING_UNANSWERED';
const PING_INTERVAL_MS = 1000;

/** One GET on an HTTP/2 connection of its own: any other traffic on it would flush what a proxy holds back. */
export function getOverHttp2(
  { transport, path, headers: sent }: Outgoing,
  settings: RequestSettings & { answerWithinMs: number },
): Promise<Reply> {
  const { signal, onPhase, answerWithinMs } = settings;
  const body = new PassThrough();
  return new Promise((resolve, reject) => {
    const dialling = new AbortController();
    let connection: Socket | undefined;
    let session: http2.ClientHttp2Session | undefined;
    const fail = (error: Error): void => {
      reject(error);
      if (!body.writableEnded) body.destroy(error);
    };
    // The dialling knows whether it was the proxy or the server that it waited for.
    const giveUp = (error: Error): void => (connection ? fail(error) : dialling.abort(error));
    const cancel = (): void => giveUp(new Error('cancelled'));
    const timer = setTimeout(() => giveUp(silenceError(answerWithinMs)), answerWithinMs);
    signal?.addEventListener('abort', cancel);
    // Until the headers are in, it is the promise that reports an error.
    body.on('error', () => {});
    body.on('close', () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      (session ?? connection)?.destroy();
    });
    if (signal?.aborted) cancel();
    transport
      .connect({ signal: dialling.signal, onPhase, protocols: ['h2', 'http/1.1'] })
      .then(send)
      .catch(fail);

    function send(socket: Socket): void {
      connection = socket.on('error', fail);
      dialling.signal.throwIfAborted();
      if ((socket as TLSSocket).alpnProtocol !== 'h2') throw new Error('the server does not offer HTTP/2');
      const open = (session = http2.connect(transport.cluster.server.origin, { createConnection: () => socket }));
      open.on('error', fail).on('goaway', () => settings.onFrame?.('goaway'));
      if (settings.pingWithinMs) keepPinging(open, settings.pingWithinMs, () => settings.onFrame?.('ping'), fail);
      const stream = open.request({ ':path': path, ...sent });
      onPhase?.('sent');
      stream.on('response', (headers) => {
        clearTimeout(timer);
        const { maxConcurrentStreams, initialWindowSize, maxFrameSize } = open.remoteSettings;
        const h2Settings = [maxConcurrentStreams, initialWindowSize, maxFrameSize].join('/');
        resolve({ status: headers[':status'] ?? 0, headers, body, h2Settings });
      });
      stream.on('error', fail).pipe(body, { end: false });
      // When the connection closes under it, a stream ends with no error. Only its code tells.
      stream.on('close', () => {
        if (stream.rstCode !== http2.constants.NGHTTP2_NO_ERROR) return fail(codedError('aborted', 'ECONNRESET'));
        reject(codedError('aborted', 'ECONNRESET'));
        body.end();
      });
    }
  });
}

function keepPinging(
  session: http2.ClientHttp2Session,
  withinMs: number,
  onAnswer: () => void,
  fail: (error: Error) => void,
): void {
  // Counted in ticks and not in time, so that a pause of our own is not taken for the peer's silence.
  let ticksWaited = 0;
  const timer = setInterval(() => {
    if (session.destroyed || session.closed) return clearInterval(timer);
    if (ticksWaited++ * PING_INTERVAL_MS >= withinMs) return fail(codedError('a PING got no answer', PING_UNANSWERED));
    if (ticksWaited > 1) return;
    session.ping((error) => {
      ticksWaited = 0;
      if (!error) onAnswer();
    });
  }, PING_INTERVAL_MS);
  session.once('close', () => clearInterval(timer));
}
