import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { resolveEndpoint } from '../../src/cluster/auth/kubeconfig';
import { ApiClient } from '../../src/cluster/http/client';
import { FactStore } from '../../src/cluster/watch/store';
import { WatchLoop, type WatchTuning } from '../../src/cluster/watch/watch-loop';
import { kindInfo } from '../../src/core/kinds/index';
import { Redactor } from '../../src/core/redact/redactor';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { quota } from '../harness/manifests';
import { startRelay } from '../harness/relay';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const soon = { timeout: 30_000, interval: 50 };
const QUICK: WatchTuning = {
  timeoutSeconds: [60, 60],
  overdueMs: 1000,
  backoffMs: [100, 800],
  deniedRetryMs: 60_000,
  pollMs: 300,
};
const cleanUps: (() => unknown)[] = [];
let stage: Stage;

beforeAll(async () => {
  stage = await Stage.create(lab, 'watch-loop');
  await stage.apply(quota('first', {}));
});
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
afterAll(() => lab.deleteNamespace('watch-loop'));

/** Watches the stage's quotas, through a relay. `rewrite` may change each request's path. */
async function watch({ tuning = {}, rewrite = (path: string) => path, verbs = ['list', 'watch'] } = {}) {
  const relay = await startRelay(lab.server);
  const user = `watcher-${verbs.join('-')}`;
  const kubeconfig = await reader(lab, {
    user,
    namespace: stage.namespace,
    resources: ['*'],
    verbs,
    server: relay.url,
  });
  const client = new ApiClient(resolveEndpoint({ kubeconfig }));
  const requests: string[] = [];
  const open = client.open.bind(client);
  client.open = (path, settings) => (requests.push(path), open(rewrite(path), settings));
  const store = new FactStore(new Redactor());
  const names = () => [...store.values()].map(({ ref }) => ref.name);
  const sizes: number[] = [];
  const collection = { kind: kindInfo('ResourceQuota')!, namespace: stage.namespace };
  const loop = new WatchLoop(client, collection, store, () => sizes.push(names().length), { ...QUICK, ...tuning });
  const running = loop.run();
  cleanUps.push(() => (loop.stop(), relay.close(), running));
  await expect.poll(() => loop.confirmedAt, soon).toBeDefined();
  const lists = () => requests.filter((path) => !path.includes('watch=')).length;
  const endings = () => loop.streams.flatMap(({ ending }) => ending?.how ?? []);
  const opened = () => expect.poll(() => loop.streams.at(-1)?.headersMs, soon).toBeDefined();
  return { relay, loop, names, sizes, requests, lists, endings, opened };
}

test('follows additions and deletions, and records its timings', async () => {
  const { loop, names } = await watch();
  await stage.apply(quota('passing', {}));
  await expect.poll(names, soon).toEqual(['first', 'passing']);
  await stage.kubectl('delete', 'quota', 'passing');
  await expect.poll(names, soon).toEqual(['first']);
  expect(loop.streams).toMatchObject([{ name: 'resourcequotas in watch-loop', headersMs: expect.any(Number) }]);
  expect(loop.streams[0].events).toBeGreaterThanOrEqual(2);
});

test('resumes from a bookmark after a clean end, without listing again', async () => {
  const { loop, requests, lists, endings } = await watch({ tuning: { timeoutSeconds: [4, 4] } });
  // A bookmark comes only if the server has moved on, so change a quota that this watch does not see.
  await lab.apply({
    ...quota('elsewhere', { 'count/jobs.batch': `${Date.now() % 1e6}` }),
    metadata: { name: 'elsewhere', namespace: 'default' },
  });
  cleanUps.push(() => lab.kubectl(['delete', 'quota', 'elsewhere', '-n', 'default']));
  await expect.poll(() => requests.length, soon).toBe(3);
  const [first, second] = requests.slice(1).map((path) => Number(/resourceVersion=(\d+)/.exec(path)![1]));
  expect([endings(), lists()]).toEqual([['clean'], 1]);
  expect(loop.streams[0].marks.map(({ type }) => type)).toContain('bookmark');
  expect(second).toBeGreaterThan(first);
});

test.each(['cut', 'reset'] as const)('tells a %s, and misses nothing while it reconnects', async (how) => {
  const { relay, names, lists, endings, opened } = await watch();
  await opened();
  relay[how]();
  await stage.apply(quota(how, {}));
  cleanUps.push(() => stage.kubectl('delete', 'quota', how));
  await expect.poll(names, soon).toContain(how);
  expect([endings(), lists()]).toEqual([[how], 1]);
});

test('gives up on a stream whose end is overdue', async () => {
  const { relay, names, endings, opened } = await watch({ tuning: { timeoutSeconds: [3, 3] } });
  await opened();
  relay.drop();
  relay.restore();
  await stage.apply(quota('dropped', {}));
  cleanUps.push(() => stage.kubectl('delete', 'quota', 'dropped'));
  await expect.poll(names, soon).toContain('dropped');
  expect(endings()).toContain('silence');
});

test('lists again on 410 Gone, and is never empty meanwhile', async () => {
  // A server as old as its cluster has forgotten nothing, but the cache of a new CRD starts late and so gives a real 410.
  const version = { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } };
  await lab.apply({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'relics.lab.example' },
    spec: {
      group: 'lab.example',
      scope: 'Namespaced',
      names: { kind: 'Relic', plural: 'relics' },
      versions: [version],
    },
  });
  cleanUps.push(() => lab.kubectl(['delete', 'crd', 'relics.lab.example']));
  const relics = '/apis/lab.example/v1/namespaces/watch-loop/relics';
  await waitFor('the CRD to be served', () => lab.kubectl(['get', '--raw', `${relics}?resourceVersion=0`]));
  let watches = 0;
  const rewrite = (path: string) =>
    path.includes('watch=') && watches++ === 0 ? `${relics}?watch=true&resourceVersion=1` : path;
  const { loop, sizes, lists, opened } = await watch({ rewrite });
  await expect.poll(lists, soon).toBe(2);
  await opened();
  expect(loop.streams[0].ending).toMatchObject({ how: 'refused', status: 410 });
  expect(new Set(sizes)).toEqual(new Set([1]));
});

test('backs off while the server is away, and recovers', async () => {
  const { relay, loop, names, opened } = await watch();
  await opened();
  relay.refuse();
  await expect.poll(() => loop.failures, soon).toBeGreaterThanOrEqual(5);
  const [before, last] = loop.streams.slice(-2);
  expect(last.startedAt - before.startedAt).toBeGreaterThanOrEqual(390);
  expect([loop.error?.code, names()]).toEqual(['ECONNRESET', ['first']]);
  relay.restore();
  await expect.poll(() => loop.error, soon).toBeUndefined();
});

test('polls for a user who may list but not watch', async () => {
  const { names } = await watch({ verbs: ['list'] });
  await stage.apply(quota('polled', {}));
  cleanUps.push(() => stage.kubectl('delete', 'quota', 'polled'));
  await expect.poll(names, soon).toContain('polled');
});

test('lists in pages', async () => {
  await stage.apply(...['p1', 'p2', 'p3', 'p4'].map((name) => quota(name, {})));
  const { names, lists } = await watch({ rewrite: (path) => path.replace(/limit=\d+/, 'limit=2') });
  expect([names(), lists()]).toEqual([['first', 'p1', 'p2', 'p3', 'p4'], 3]);
});
