import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A TCP relay on loopback, between a client and the lab's API server, that a test can break. */
export async function startRelay(server: string) {
  const { hostname, port } = new URL(server);
  const sockets = new Set<Socket>();
  const frozen = new WeakSet<Socket>();
  const state = { mode: 'pass' as 'pass' | 'drop' | 'refuse', connections: 0 };

  const listener = createServer((client) => {
    state.connections++;
    if (state.mode === 'refuse') return void client.resetAndDestroy();
    const upstream = connect(Number(port), hostname);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      if (state.mode === 'drop') frozen.add(from);
      from.on('data', (data) => frozen.has(from) || to.write(data));
      from.on('error', () => {});
      from.on('close', () => {
        sockets.delete(from);
        if (!frozen.has(from)) to.end();
      });
    }
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');

  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    url: `https://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    connections: () => state.connections,
    open: () => sockets.size,
    /** Closes every connection. */
    cut,
    /** Resets every connection, as TCP does. */
    reset: () => sockets.forEach((socket) => socket.connecting || socket.resetAndDestroy()),
    /** Nothing arrives and nothing closes. The connections that were open stay dead for good. */
    drop() {
      state.mode = 'drop';
      sockets.forEach((socket) => frozen.add(socket));
    },
    refuse() {
      state.mode = 'refuse';
      cut();
    },
    restore: () => void (state.mode = 'pass'),
    close() {
      listener.close();
      cut();
    },
  };
}
