import type { RequestListener, ServerResponse } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { diagnose } from '../../../src/app/diagnose';
import { resolveEndpoint } from '../../../src/cluster/auth/kubeconfig';
import { ApiClient } from '../../../src/cluster/http/client';
import { listPages } from '../../../src/cluster/list';
import { openWatch } from '../../../src/cluster/watch/watch-stream';
import { PODS } from '../../../src/core/kinds/pod';
import { startFakeServer } from '../../harness/fake-server';

const MIB = Buffer.alloc(2 ** 20, 'x');

async function connect(listener: RequestListener) {
  const client = new ApiClient(resolveEndpoint({ kubeconfig: await startFakeServer(listener) }));
  onTestFinished(() => client.disconnect());
  return client;
}

/** Writes until the client hangs up, or far past every limit. */
function flood(response: ServerResponse, chunk = MIB, onChunk = () => {}): void {
  let left = 1000;
  const write = (error?: unknown): void => {
    if (error || left-- === 0) return void response.end();
    onChunk();
    response.write(chunk, write);
  };
  write();
}

test('endless replies meet the limit one at a time, while small ones pass', async () => {
  const sent = new Map<ServerResponse, number>();
  let most = 0;
  const client = await connect((request, response) => {
    if (request.url === '/small') return void response.end('small');
    response.on('close', () => sent.delete(response));
    flood(response, MIB, () => {
      sent.set(response, (sent.get(response) ?? 0) + 1);
      most = Math.max(most, [...sent.values()].filter((mib) => mib > 200).length);
    });
  });
  const replies = ['/a', '/b', '/c', '/small'].map((path) => client.text(path).catch((error: Error) => error.message));
  expect(await Promise.all(replies)).toEqual([...Array(3).fill('the reply is larger than 256 MiB'), 'small']);
  expect(most).toBe(1);
});

test('a redirect is not followed, and says where it leads', async () => {
  const client = await connect((_, response) => response.writeHead(307, { location: '/login?state=hunter2' }).end());
  await expect(client.text('/a')).rejects.toThrow(/^HTTP 307: a redirect, which is not followed, to \/login$/);
});

test('a compressed reply is measured as it unpacks', async () => {
  const client = await connect((_, response) => flood(response.setHeader('content-encoding', 'gzip'), gzipSync(MIB)));
  await expect(client.text('/a')).rejects.toThrow('the reply is larger than 256 MiB');
});

test('of an endless error, the status and the first words are told', async () => {
  const client = await connect((_, response) =>
    flood(response.writeHead(502), Buffer.from('<p>No upstream</p>'.repeat(9999))),
  );
  await expect(client.text('/a')).rejects.toThrow(/^HTTP 502: No upstream .{0,200}$/);
});

test('a watch event that never ends meets its limit', async () => {
  const client = await connect((_, response) => flood(response));
  const { signal } = new AbortController();
  const { done } = openWatch(client, {
    collection: { kind: PODS },
    query: {},
    timeoutSeconds: 60,
    overdueMs: 0,
    signal,
  });
  expect((await done)?.message).toBe('a watch event is larger than 16 MiB');
});

test.each([
  ['the list has more than 2000 pages', 0, 2000],
  ['the list has more than 500000 objects', 100_000, 6],
])('%s', async (message, size, requests) => {
  let pages = 0;
  const items = Array.from({ length: size }, () => ({}));
  const client = await connect((_, response) =>
    response.end(JSON.stringify({ items, metadata: { continue: `${++pages}` } })),
  );
  const read = async () => {
    for await (const page of listPages(client, { kind: PODS })) expect(page.objects).toHaveLength(size);
  };
  await expect(read()).rejects.toThrow(message);
  expect(pages).toBe(requests);
});

test('a server that repeats its page is the finding', async () => {
  const kubeconfig = await startFakeServer((_, response) => response.end('{"items":[],"metadata":{"continue":"a"}}'));
  const { findings } = (await diagnose({ kubeconfig })).report;
  expect(findings).toMatchObject([{ severity: 'error', cause: 'api.unreachable', brief: 'a reply over the limit' }]);
  expect(findings[0].evidence[0].text).toContain('/pods: the list never ends: the server repeats the same page');
});
