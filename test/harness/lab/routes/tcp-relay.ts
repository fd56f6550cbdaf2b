import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { loopbackUrl, type Route, upstreamPort } from './route';

/** Carries one direction of a connection. */
export type Carrier = (from: Socket, to: Socket) => void;

export const passOn: Carrier = (from, to) => {
  from.pipe(to);
  from.on('error', () => reset(to));
};

export function reset(socket: Socket): void {
  // Node cannot reset a socket that is still connecting, or that has begun to close.
  if (socket.connecting || socket.destroyed || socket.writableEnded) socket.destroy();
  else socket.resetAndDestroy();
}

/** Listens on `port`, or on any free one, and gives both directions of each connection to `carry`. */
export async function startTcpRelay(upstream: string, carry: Carrier, port = 0): Promise<Route> {
  const target = { host: '127.0.0.1', port: upstreamPort(upstream) };
  // Each direction closes by itself, and small writes are not held back, as on a wire.
  const wire = { allowHalfOpen: true, noDelay: true };
  const sockets = new Set<Socket>();
  const listener = createServer(wire, (client) => {
    const server = connect({ ...target, ...wire });
    for (const socket of [client, server]) {
      sockets.add(socket);
      socket.on('close', () => sockets.delete(socket));
    }
    carry(client, server);
    carry(server, client);
  }).listen(port, '127.0.0.1');
  await once(listener, 'listening');
  return {
    url: loopbackUrl((listener.address() as AddressInfo).port),
    async stop() {
      const closed = new Promise((resolve) => listener.close(resolve));
      sockets.forEach((socket) => socket.destroy());
      await closed;
    },
  };
}
