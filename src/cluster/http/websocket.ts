import { Readable } from 'node:stream';
import WebSocket from 'ws';
import type { Outgoing } from './http1';
import { silenceError, type Reply, type RequestSettings } from './request';
import { isForwarded, proxyHeaders } from './tunnel';

/** The handshake, on the transport's own connection. The socket that it opens is paused until its owner listens. */
export function requestOverWebSocket(
  { transport, path, headers }: Outgoing,
  { signal, answerWithinMs }: RequestSettings & { answerWithinMs: number },
  protocols: string[],
): Promise<Reply & { webSocket?: WebSocket }> {
  const { server, proxy } = transport.cluster;
  const forwarded = isForwarded(transport.cluster);
  const dialling = new AbortController();
  const options = {
    agent: transport.newAgent(),
    dialling: { signal: dialling.signal },
    headers: { ...headers, ...(forwarded && proxyHeaders(proxy?.url)) } as Record<string, string>,
    perMessageDeflate: false,
    finishRequest: (request) => void Object.assign(request, forwarded && { path: server.origin + path }).end(),
  } satisfies WebSocket.ClientOptions & { dialling: object };
  signal?.throwIfAborted();
  const webSocket = new WebSocket(server.origin + path, protocols, options);
  const cancel = (): void => dialling.abort(new Error('cancelled'));
  const timer = setTimeout(() => dialling.abort(silenceError(answerWithinMs)), answerWithinMs);
  signal?.addEventListener('abort', cancel);
  return new Promise<Reply & { webSocket?: WebSocket }>((resolve, reject) => {
    dialling.signal.addEventListener('abort', () => {
      reject(dialling.signal.reason);
      webSocket.terminate();
    });
    webSocket.on('error', reject);
    webSocket.on('unexpected-response', (_, body) =>
      resolve({ status: body.statusCode ?? 0, headers: body.headers, body, socket: body.socket }),
    );
    webSocket.on('upgrade', ({ headers: answered, socket }) =>
      webSocket.on('open', () => {
        webSocket.pause();
        resolve({ status: 101, headers: answered, body: Readable.from([]), socket, webSocket });
      }),
    );
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  });
}
