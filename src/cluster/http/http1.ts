import http from 'node:http';
import https from 'node:https';
import { objectOf } from '../../core/util/json';
import { silenceError, type Reply, type RequestSettings } from './request';
import type { DiallingOptions, Transport } from './transport';
import { isForwarded, proxyHeaders } from './tunnel';
import { addressOf } from './urls';

export interface Outgoing {
  transport: Transport;
  path: string;
  headers: http.OutgoingHttpHeaders;
}

export function requestOverHttp1(
  outgoing: Outgoing & { agent: http.Agent },
  settings: RequestSettings & { answerWithinMs: number },
): Promise<Reply> {
  const { signal, answerWithinMs, onPhase, write } = settings;
  const { transport, path, headers, agent } = outgoing;
  const { server, proxy } = transport.cluster;
  return new Promise((resolve, reject) => {
    // A request that is destroyed says nothing until it has a socket, so the dialling is given up too.
    const dialling = new AbortController();
    const cancel = (): void => dialling.abort(new Error('cancelled'));
    const options: DiallingOptions = {
      ...addressOf(server),
      ...(isForwarded(transport.cluster)
        ? { path: server.origin + path, headers: { ...headers, ...proxyHeaders(proxy?.url) } }
        : { path, headers }),
      agent,
      signal,
      method: write?.method,
      dialling: { signal: dialling.signal, onPhase },
    };
    if (signal?.aborted) cancel();
    const request = (server.protocol === 'https:' ? https : http).request(options);
    // With a string as the body, Node would encode the headers as UTF-8 a second time.
    request.end(write && Buffer.from(write.body));
    signal?.addEventListener('abort', cancel);
    const timer = setTimeout(() => {
      const error = silenceError(answerWithinMs);
      if (request.socket) request.destroy(error);
      else dialling.abort(error);
    }, answerWithinMs);
    const stopWaiting = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    };
    let answered = false;
    const onResponse = (response: http.IncomingMessage): void => {
      answered = true;
      stopWaiting();
      // Only the request hears of a TCP reset; the response would report a mere "aborted".
      request.on('error', (error) => response.destroy(error));
      resolve({ status: response.statusCode ?? 0, headers: response.headers, body: response, socket: response.socket });
    };
    // The request leaves as soon as it has a connection. On a busy machine, 'finish' comes much later.
    request.on('socket', () => onPhase?.('sent'));
    request.on('response', onResponse);
    request.on('upgrade', (response, socket) => {
      onResponse(response);
      socket.destroy();
    });
    request.on('error', (error) => {
      stopWaiting();
      if (answered) return;
      // The server may close an idle connection just as we reuse it.
      const mayRetry = !write && request.reusedSocket && objectOf(error).code === 'ECONNRESET';
      if (mayRetry) resolve(requestOverHttp1(outgoing, settings));
      else reject(error);
    });
  });
}
