import fc from 'fast-check';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LiveSource } from '../../../src/app/live-source';
import { Assessment } from '../../../src/app/views/assessment';
import { accessNotices } from '../../../src/app/views/notices';
import { streamRows } from '../../../src/app/views/streams';
import { resolveEndpoint } from '../../../src/cluster/auth/kubeconfig';
import { kubeconfigFor } from '../../harness/fake-server';
import { ModelServer, RETRY_AFTER_SECONDS, type Outage, type Plural } from './model-server';
import { pass, simulate, type Exchange } from './simulation';

vi.mock('../../../src/cluster/http/http1', async () => (await import('./simulation')).network);
vi.mock('node:timers/promises', async () => (await import('./simulation')).timers);

const KINDS = { pods: 'Pod', deployments: 'Deployment' };
const PLURALS = ['pods', 'deployments'] as const;
/** How old a view that passes for live may be, as docs/resilience.md states. */
const OLDEST_MS = { pods: 20_000, deployments: 40_000, unchecked: 96_000 };

interface Options {
  seed?: number;
  namespaces?: string[];
  /** Truthy if it has answered. */
  intercept?: (exchange: Exchange) => unknown;
}

async function watch({ seed = 1, namespaces = ['shop'], intercept }: Options = {}) {
  const server = new ModelServer();
  const exchanges = simulate((exchange) => intercept?.(exchange) || server.serve(exchange), seed);
  for (const plural of PLURALS) for (const name of 'abc') server.change(plural, name, 'MODIFIED');
  const endpoint = resolveEndpoint({ kubeconfig: kubeconfigFor('http://127.0.0.1:1') });
  const told = { state: '' };
  const source: LiveSource = new LiveSource(endpoint, namespaces, () => (told.state = source.contact().state));
  onTestFinished(() => source.close());
  await pass(2000);
  const held = (plural: Plural) =>
    source
      .observations()
      .facts.flatMap(({ ref, uid }: any) => (ref.kind === KINDS[plural] ? `${ref.name}=${uid}` : []))
      .sort();
  const notices = () => accessNotices(new Assessment(source), '').map(({ label }) => label);
  return { server, source, exchanges, held, told, notices };
}

const plural = fc.constantFrom(...PLURALS);
const outages: Outage[] = ['refused', 'black-hole', 'frozen-etcd', 'garbage', 401, 403, 429, 500, 503];
const change = fc.record({
  change: plural,
  name: fc.constantFrom(...'abcde'.split('')),
  type: fc.constantFrom('MODIFIED', 'MODIFIED', 'DELETED'),
});
const step = fc.oneof(
  { arbitrary: change, weight: 4 },
  fc.record({
    broken: fc.constantFrom('cut', 'drop', 'half-line', 'half-line-and-end', 'gone', 'garbage'),
    only: fc.option(plural, { nil: undefined }),
  }),
  fc.record({ outage: fc.constantFrom(...outages) }),
  fc.constantFrom({ fix: true }, { compact: true }),
);
const steps = fc.array(fc.tuple(step, fc.constantFrom(0, 3, 8, 400, 2000, 6000, 20_000)), {
  minLength: 10,
  maxLength: 30,
});

test('through any faults, the view is recent or says that it is stale, and it ends equal to the cluster', async () => {
  const seen = { stale: 0, behind: 0 };
  const property = fc.asyncProperty(steps, fc.nat(), async (plan, seed) => {
    const { server, source, exchanges, held, told } = await watch({ seed });
    let [droppedAt, refusedAt] = [0, 0];
    const look = () => {
      // A dropped watch cannot be checked while the server refuses requests.
      const isUnchecked = Date.now() - Math.min(droppedAt, refusedAt) < OLDEST_MS.unchecked;
      const { state } = source.contact();
      const { coverage } = source.observations();
      if (state === 'lost') seen.stale++;
      for (const each of state === 'live' ? PLURALS : []) {
        if (coverage.find(({ kind }) => kind === KINDS[each])?.state !== 'complete') continue;
        expect(server.statesSince(each, Date.now() - OLDEST_MS[isUnchecked ? 'unchecked' : each])).toContainEqual(
          held(each),
        );
        if (held(each).join() !== server.stateAt(each, server.version).join()) seen.behind++;
      }
      expect(state === 'lost' && told.state !== 'lost', 'stale, and nobody was told').toBe(false);
    };
    const wait = async (ms: number) => {
      for (let left = ms; left > 0; left -= 1000) await pass(Math.min(left, 1000)).then(look);
    };
    try {
      for (const [next, ms] of plan) {
        if ('change' in next) server.change(next.change, next.name, next.type);
        else if ('broken' in next) server.breakStreams(next.broken, next.only);
        else if ('outage' in next) server.begin(next.outage);
        else if ('fix' in next) server.outage = undefined;
        else server.compact();
        if (('broken' in next && next.broken === 'drop') || server.outage === 'black-hole') droppedAt = Date.now() + ms;
        if (typeof server.outage === 'number' && server.outage < 500) refusedAt = Date.now() + ms;
        await wait(ms);
      }
      server.outage = undefined;
      await wait(100_000);
      expect([source.contact().state, ...PLURALS.map(held)]).toEqual([
        'live',
        ...PLURALS.map((each) => server.stateAt(each, server.version)),
      ]);
    } finally {
      source.close();
    }
    await pass(0);
    expect(exchanges.filter(({ isPending }) => isPending).map(({ url }) => url.href)).toEqual([]);
  });
  const { WATCHGLASS_SEED: seed = 7, WATCHGLASS_RUNS: numRuns = 40 } = process.env;
  await fc.assert(property, { seed: Number(seed), numRuns: Number(numRuns) });
  expect(Math.min(seen.stale, seen.behind)).toBeGreaterThan(0);
}, 600_000);

test.each<[Outage, string]>([
  ['refused', 'Disconnected: connection refused'],
  ['black-hole', 'Disconnected: no answer'],
  ['frozen-etcd', 'Disconnected: etcd does not answer'],
  [429, 'Disconnected: API server answers 429'],
  [503, 'Disconnected: requests fail'],
])('an outage (%s) is named within 15 s, and never passes for health', async (outage, notice) => {
  const { server, source, notices } = await watch();
  server.begin(outage);
  await pass(15_000);
  expect(notices()).toEqual([notice]);
  const states = new Set<string>();
  for (let turn = 0; turn < 400; turn++) await pass(500).then(() => states.add(source.contact().state));
  expect([...states]).toEqual(['lost']);
});

test.each([1, 2, 3, 4, 5, 6])(
  'watches that renew from the server’s cache do not hide a frozen etcd (seed %i)',
  async (seed) => {
    const { server, source } = await watch({ seed });
    server.begin('frozen-etcd');
    await pass(15_000);
    const states = new Set<string>();
    for (let turn = 0; turn < 100; turn++) await pass(1000).then(() => states.add(source.contact().state));
    server.outage = undefined;
    await pass(15_000);
    expect([...states, source.contact().state]).toEqual(['lost', 'live']);
  },
);

test('a watch stays away for as long as Retry-After says, even when told to reconnect', async () => {
  const { server, source, exchanges } = await watch();
  server.begin(429);
  const from = exchanges.length;
  for (let turn = 0; turn < 60; turn++) {
    await pass(1000);
    source.useLogin(resolveEndpoint({ kubeconfig: kubeconfigFor('http://127.0.0.1:1') }));
  }
  const times = exchanges.slice(from).flatMap(({ url, at }) => (url.pathname.endsWith('/jobs') ? at : []));
  expect(times.length).toBeGreaterThan(3);
  expect(Math.min(...times.slice(1).map((at, index) => at - times[index]))).toBeGreaterThanOrEqual(
    RETRY_AFTER_SECONDS * 1000,
  );
});

test('a 429 inside a stream is waited out too', async () => {
  const { exchanges } = await watch();
  const ofJobs = () => exchanges.filter(({ url }) => url.pathname.endsWith('/jobs'));
  const before = ofJobs().length;
  const error = { type: 'ERROR', object: { code: 429, details: { retryAfterSeconds: 40 } } };
  ofJobs()
    .at(-1)!
    .start(200)
    .end(`${JSON.stringify(error)}\n`);
  await pass(39_000);
  expect(ofJobs().length).toBe(before);
  await pass(45_000);
  expect(ofJobs().length).toBeGreaterThan(before);
});

test('an event that breaks every stream is got past by listing', async () => {
  const poison = ({ url, isWatch, start }: Exchange) =>
    isWatch &&
    url.pathname.endsWith('/pods') &&
    url.searchParams.get('resourceVersion') === '7' &&
    start(200).end('{]\n');
  const { server, source, held } = await watch({ intercept: poison });
  server.change('pods', 'a', 'DELETED');
  await pass(30_000);
  expect([source.contact().state, held('pods')]).toEqual(['live', ['b=3', 'c=4']]);
});

test('behind a route that passes headers and holds events, the view keeps up or says that it is stale', async () => {
  let relay: ModelServer | undefined;
  const hold = (exchange: Exchange) => {
    if (!exchange.isWatch || !relay) return false;
    const start = (status: number) => {
      const [body, held] = [exchange.start(status), new PassThrough({ highWaterMark: 2 ** 20 })];
      return held.on('finish', () => body.end(held.read() ?? ''));
    };
    relay.serve(Object.create(exchange, { start: { value: start } }));
    return true;
  };
  const { server, source, held } = await watch({ intercept: hold });
  relay = server;
  server.breakStreams('cut');
  for (let turn = 0; turn < 700; turn++) {
    if (turn % 45 === 10) server.change('pods', 'a', 'MODIFIED');
    await pass(1000);
    if (source.contact().state !== 'live') continue;
    expect(server.statesSince('pods', Date.now() - OLDEST_MS.pods)).toContainEqual(held('pods'));
  }
  expect([source.contact().state, held('pods')]).toEqual(['live', server.stateAt('pods', server.version)]);

  relay = undefined;
  await pass(320_000);
  expect(source.watchStates().filter(({ isBrief }) => isBrief)).toEqual([]);
});

test.each([
  ['HTTP 500: broken', `${JSON.stringify({ type: 'ERROR', object: { code: 500, message: 'broken' } })}\n`],
  ['larger than 16 MiB', 'x'.repeat(17 * 2 ** 20)],
])('watches that last a while and then fail (%s) are reported, backed off and listed past', async (error, text) => {
  const isOfPods = ({ url, isWatch }: Exchange) => isWatch && url.pathname.endsWith('/pods');
  const failLate = (exchange: Exchange) => {
    if (!isOfPods(exchange)) return false;
    const body = exchange.start(200);
    return setTimeout(() => exchange.isPending && body.end(text), 1300);
  };
  const { server, source, held, exchanges } = await watch({ intercept: failLate });
  server.change('pods', 'a', 'DELETED');
  await pass(12_000);
  expect(held('pods')).toEqual(['b=3', 'c=4']);
  const said = new Set<string>();
  for (let turn = 0; turn < 108; turn++)
    await pass(1000).then(() => source.observations().messages.forEach((message) => said.add(message.text)));
  expect([...said]).toEqual([expect.stringContaining(error)]);
  expect(exchanges.filter(isOfPods).length).toBeLessThan(15);
});

test('a user who may only list, from a slow server, is not called disconnected', async () => {
  let relay: ModelServer | undefined;
  const slowly = (exchange: Exchange) => {
    if (!exchange.url.pathname.endsWith('/jobs')) return false;
    return exchange.isWatch ? (exchange.answer(403, {}), true) : setTimeout(() => relay!.serve(exchange), 6000);
  };
  const { server, source } = await watch({ intercept: slowly });
  relay = server;
  await pass(10_000);
  const states = new Set<string>();
  for (let turn = 0; turn < 240; turn++) await pass(500).then(() => states.add(source.contact().state));
  expect([...states]).toEqual(['live']);
});

test('a view that a denial has narrowed follows the context’s namespace, and widens once it may', async () => {
  let isDenied = true;
  const isWide = ({ url }: Exchange) => url.pathname === '/api/v1/pods';
  const deny = (exchange: Exchange) => isDenied && isWide(exchange) && (exchange.answer(403, {}), true);
  const { source, exchanges } = await watch({ namespaces: [], intercept: deny });
  expect(source.namespaces).toEqual([source.homeNamespace]);
  source.useLogin({ ...resolveEndpoint({ kubeconfig: kubeconfigFor('http://127.0.0.1:1') }), namespace: 'till' });
  await pass(600_000);
  expect([source.contact().state, source.namespaces]).toEqual(['live', ['till']]);
  expect(exchanges.filter(isWide).length).toBeLessThanOrEqual(12);
  isDenied = false;
  await pass(70_000);
  expect([source.contact().state, source.namespaces]).toEqual(['live', []]);
});

test('a dropped watch is replaced, and still counts as evidence of a silent drop', async () => {
  const { server, source, held } = await watch();
  server.breakStreams('drop');
  server.change('pods', 'a', 'DELETED');
  server.change('deployments', 'a', 'DELETED');
  await pass(10_000);
  expect(PLURALS.map((each) => held(each).length)).toEqual([2, 2]);
  await pass(90_000);
  expect(new Assessment(source).diagnosis.findings.map(({ cause }) => cause)).toContain('stream.silent-drop');
});

test('a server that denies everyone as it starts does not narrow the view to one namespace', async () => {
  const { server, source } = await watch({ namespaces: [] });
  server.begin(403);
  await pass(13_000);
  server.outage = undefined;
  await pass(20_000);
  expect([source.contact().state, source.namespaces]).toEqual(['live', []]);
});

test('objects that may no longer be read are no longer shown', async () => {
  let isDenied = false;
  const deny = ({ url, answer }: Exchange) =>
    isDenied && url.pathname.endsWith('/deployments') && (answer(403, {}), true);
  const { server, source, held, notices } = await watch({ intercept: deny });
  isDenied = true;
  server.breakStreams('cut');
  await pass(60_000);
  expect([source.contact().state, held('deployments'), notices()]).toEqual(['live', [], ['Cannot list Deployments']]);
});

test('over an hour, a denied list or watch is asked for once a minute', async () => {
  const isDenied = ({ url, isWatch }: Exchange) => url.pathname.endsWith(isWatch ? '/jobs' : '/nodes');
  const { exchanges, source } = await watch({ intercept: (each) => isDenied(each) && (each.answer(403, {}), true) });
  await pass(3_600_000);
  const count = (isWatch: boolean) => exchanges.filter((each) => isDenied(each) && each.isWatch === isWatch).length;
  expect([count(false), source.contact().state]).toEqual([61, 'live']);
  expect(count(true)).toBeLessThanOrEqual(62);
});

test('a Streams row counts a reconnect after a cut, and no routine renewal', async () => {
  const { server, source, exchanges } = await watch();
  const row = () => streamRows(new Assessment(source)).find(({ label }) => label === 'pods in shop')?.description;
  await pass(300_000);
  expect(exchanges.filter(({ isWatch, url }) => isWatch && url.pathname.endsWith('/pods')).length).toBeGreaterThan(3);
  expect(row()).toMatch(/^open [^·]+$/);
  server.breakStreams('cut', 'pods');
  await pass(200_000);
  expect(row()).toMatch(/^open .* · 1 reconnect$/);
});

test('after the machine has slept, the view is stale within a second, and then recovers', async () => {
  const { server, told, held } = await watch();
  server.breakStreams('drop');
  server.change('deployments', 'a', 'DELETED');
  // Timers do not count the time asleep.
  vi.setSystemTime(Date.now() + 3_600_000);
  await pass(1000);
  expect(told.state).toBe('lost');
  await pass(5000);
  expect([told.state, held('deployments').length]).toEqual(['live', 2]);
});
