import http from 'node:http';
import type { Socket } from 'node:net';
import { messageOf } from '../../core/model/input-error';
import type { Cluster } from '../auth/cluster';
import { accountIn, addressOf, basicAuthorization } from './urls';

/** Plain HTTP is handed to an HTTP proxy request by request: most allow a tunnel only to a TLS port. */
export function isForwarded({ server, proxy }: Cluster): boolean {
  return server.protocol === 'http:' && !!proxy?.url.protocol.startsWith('http');
}

export function proxyHeaders(proxy: URL | undefined): Record<string, string> {
  const account = proxy && accountIn(proxy);
  return account ? { 'proxy-authorization': basicAuthorization(account) } : {};
}

/** Has the proxy at the other end of `socket` connect it to `target`, whose name the proxy resolves. */
export function openTunnel(socket: Socket, proxy: URL, target: URL): Promise<void> {
  return (proxy.protocol.startsWith('socks') ? overSocks : overHttp)(socket, proxy, target);
}

function overHttp(socket: Socket, proxy: URL, target: URL): Promise<void> {
  const path = `${target.hostname}:${addressOf(target).port}`;
  const headers = { host: path, connection: 'keep-alive', 'user-agent': 'watchglass', ...proxyHeaders(proxy) };
  return new Promise((resolve, reject) => {
    http
      .request({ method: 'CONNECT', path, headers, createConnection: () => socket })
      .on('connect', ({ statusCode = 0, statusMessage = '' }) => {
        if (statusCode >= 200 && statusCode < 300) resolve();
        else reject(new Error(`it answered ${statusCode} ${statusMessage.slice(0, 100)}`));
      })
      .on('error', reject)
      .end();
  });
}

async function overSocks(socket: Socket, proxy: URL, target: URL): Promise<void> {
  // Few need it, and the others should not wait for it to load.
  const { SocksClient } = (await import('socks')).default;
  const [userId, password] = accountIn(proxy) ?? [];
  if (socket.destroyed) throw socket.errored ?? new Error('it closed the connection');
  await SocksClient.createConnection({
    command: 'connect',
    proxy: { ...addressOf(proxy), type: 5, userId, password },
    destination: addressOf(target),
    existing_socket: socket,
  }).catch((error: unknown) => {
    // The library's error carries its options, password and all.
    throw new Error(messageOf(error));
  });
}
