import { expect, test, vi } from 'vitest';
import { resolveEndpoint } from '../../../src/cluster/auth/kubeconfig';
import { ApiClient } from '../../../src/cluster/http/client';
import { retryAfterMs } from '../../../src/cluster/http/throttle';
import { listPages } from '../../../src/cluster/list';
import { PODS } from '../../../src/core/kinds/pod';
import { kubeconfigFor } from '../../harness/fake-server';
import { pass, simulate, type Exchange } from './simulation';

vi.mock('../../../src/cluster/http/http1', async () => (await import('./simulation')).network);
vi.mock('node:timers/promises', async () => (await import('./simulation')).timers);

function connect(server: (exchange: Exchange, count: number) => void) {
  const exchanges: Exchange[] = simulate((exchange) => server(exchange, exchanges.length));
  const client = new ApiClient(resolveEndpoint({ kubeconfig: kubeconfigFor('http://127.0.0.1:1') }));
  const gaps = () => exchanges.slice(1).map(({ at }, index) => at - exchanges[index].at);
  return { client, exchanges, gaps };
}

async function outcome(request: Promise<unknown>, withinMs = 60_000) {
  let result: unknown = 'pending';
  request.then(
    (value) => (result = value),
    (error: Error) => (result = error.message),
  );
  await pass(withinMs);
  return result;
}

const busy = ({ answer }: Exchange, seconds?: number, status = 429) =>
  answer(status, { message: 'busy' }, seconds === undefined ? {} : { 'retry-after': `${seconds}` });

test('Retry-After is read as seconds or as a date, and kept between a second and ten minutes', () => {
  const now = Date.parse('Fri, 01 Jan 2027 00:00:00 GMT');
  const values = ['3', 'Fri, 01 Jan 2027 00:00:09 GMT', '0', '86400', '-5', 'soon', '', undefined];
  expect(values.map((value) => retryAfterMs(value, now))).toEqual([
    3000,
    9000,
    1000,
    600_000,
    ...Array(4).fill(undefined),
  ]);
});

test.each([429, 503])('a GET is sent again after the time that a %i names', async (status) => {
  const { client, gaps } = connect((each, count) => (count < 3 ? busy(each, 4, status) : each.answer(200, { a: 1 })));
  expect(await outcome(client.json('/a'))).toEqual({ a: 1 });
  expect(gaps().map((ms) => ms >= 4000)).toEqual([true, true]);
});

test('a list goes on from the page that was turned away', async () => {
  const { client, exchanges } = connect((each, count) =>
    count === 2 ? busy(each, 2) : each.answer(200, { items: [{}], metadata: { continue: count === 1 ? 'next' : '' } }),
  );
  const read = async () => {
    let objects = 0;
    for await (const page of listPages(client, { kind: PODS })) objects += page.objects.length;
    return objects;
  };
  expect(await outcome(read())).toBe(2);
  expect(exchanges.map(({ url }) => url.searchParams.get('continue'))).toEqual([null, 'next', 'next']);
});

test.each([
  [1, 11],
  [8, 3],
  [undefined, 5],
  [300, 1],
])('with Retry-After: %s for ever, it gives up after %i requests', async (seconds, requests) => {
  const { client, exchanges } = connect((each) => busy(each, seconds));
  expect([await outcome(client.json('/a'), 25_000), exchanges.length]).toEqual(['HTTP 429: busy', requests]);
});

test('a long Retry-After keeps later requests off that URL, and off no other', async () => {
  const { client, exchanges } = connect((each, count) => (count === 1 ? busy(each, 300) : each.answer(200, {})));
  const outcomes = [];
  for (const path of ['/a', '/a?limit=1', '/b', '/a']) outcomes.push(await outcome(client.json(path), 101_000));
  expect(outcomes).toEqual(['HTTP 429: busy', 'HTTP 429: busy', {}, {}]);
  expect(exchanges.map(({ url }) => url.pathname)).toEqual(['/a', '/b', '/a']);
});

test('a write is never sent again', async () => {
  const { client, exchanges } = connect((each) => busy(each, 1));
  const write = client.json('/a', { write: { method: 'PATCH', body: '{}' } });
  expect([await outcome(write), exchanges.length]).toEqual(['HTTP 429: busy', 1]);
});

test('at most 16 requests are in flight; one that fails or is cancelled gives up its place', async () => {
  let most = 0;
  const { client, exchanges } = connect(({ start, fail }, count) => {
    most = Math.max(most, exchanges.filter(({ isPending }) => isPending).length);
    const body = start(200);
    setTimeout(() => (count % 3 === 0 ? fail('ECONNRESET') : body.end('{}')), 1000);
  });
  const cancel = new AbortController();
  const requests = Array.from({ length: 200 }, (_, index) =>
    client.json(`/${index}`, { signal: index >= 195 ? cancel.signal : undefined }),
  );
  cancel.abort();
  expect(await outcome(Promise.allSettled(requests))).toHaveLength(200);
  expect([most, exchanges.length]).toEqual([16, 195]);
});

test('open streams leave room for other requests', async () => {
  const { client } = connect((each) => (each.isWatch ? each.start(200) : each.answer(200, {})));
  const streams = Array.from({ length: 40 }, () => client.open('/a?watch=true'));
  expect(
    await outcome(
      Promise.all(streams).then(() => client.json('/b')),
      100,
    ),
  ).toEqual({});
});

test.each([
  [200, 121_000, 'the reply did not end within 120 s'],
  [502, 4000, 'HTTP 502: Bad Gateway'],
])('a reply of status %i that trickles is given up', async (status, withinMs, message) => {
  const { client } = connect((each) => {
    const body = each.start(status);
    const drip = () => each.isPending && (body.write(' '), setTimeout(drip, 1000));
    body.write('Bad Gateway');
    drip();
  });
  expect(await outcome(client.text('/a'), withinMs)).toBe(message);
});
