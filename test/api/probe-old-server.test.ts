import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { test } from 'vitest';
import { probe } from '../../src/app/stream-probe/probe';
import { attachLab } from '../harness/lab/lab';

/** The lab's server cannot be made this old: it has neither bookmarks nor sendInitialEvents. */
async function probeOldServer(cutAtSeconds: number) {
  const requests: string[] = [];
  const server = createServer(({ url = '', method }, response) => {
    const query = new URL(url, 'http://server').searchParams;
    requests.push(`${method} ${url.split('?')[0]}`);
    if (query.has('sendInitialEvents'))
      return response.writeHead(422).end('{"message":"resourceVersionMatch is forbidden for watch"}');
    if (!query.has('watch')) return response.end('{"metadata":{"resourceVersion":"70"},"items":[]}');
    response.flushHeaders();
    const seconds = Number(query.get('timeoutSeconds'));
    const timer = setTimeout(
      () => (seconds > cutAtSeconds ? response.destroy() : response.end()),
      Math.min(seconds, cutAtSeconds) * 1000,
    );
    return response.on('close', () => clearTimeout(timer));
  }).listen(0, '127.0.0.1');
  server.on('upgrade', (_, socket) =>
    socket.end('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n'),
  );
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const kubeconfig = join(attachLab().stateDir, `old-${port}.kubeconfig`);
  const clusters = [{ name: 'old', cluster: { server: `http://127.0.0.1:${port}` } }];
  writeFileSync(
    kubeconfig,
    JSON.stringify({ clusters, contexts: [{ name: 'old', context: { cluster: 'old' } }], 'current-context': 'old' }),
  );
  const diagnosis = await probe(
    { kubeconfig, namespace: 'default', durationSeconds: 8 },
    new AbortController().signal,
    () => {},
  );
  server.close().closeAllConnections();
  return { ...diagnosis.report({}), requests: new Set(requests) };
}

test.concurrent(
  'it is healthy, says what it could not test, and only GETs the named namespace’s pods',
  async ({ expect }) => {
    const { findings, gaps, requests } = await probeOldServer(Infinity);
    expect([findings, requests]).toEqual([[], new Set(['GET /api/v1/namespaces/default/pods'])]);
    expect(gaps).toContain('Small updates were not tested: the server sent no bookmark');
  },
);

test.concurrent('with no way to make a stream busy, a timeout is left undecided', async ({ expect }) => {
  const { findings } = await probeOldServer(5);
  expect(findings).toMatchObject([
    { cause: 'stream.idle-timeout', certainty: 'possible', toSettle: expect.stringContaining('fixed lifetime') },
  ]);
});
