import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A kubeconfig, for the length of a test, whose context `test` is at home in `shop`. */
export function kubeconfigFor(server: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'watchglass-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const config = {
    'current-context': 'test',
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace: 'shop' } }],
    clusters: [{ name: 'test', cluster: { server } }],
    users: [{ name: 'test', user: {} }],
  };
  writeFileSync(join(folder, 'config'), JSON.stringify(config));
  return join(folder, 'config');
}

/** On loopback, for replies that no real API server gives. */
export async function startFakeServer(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return kubeconfigFor(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}
