import { expect, test } from 'vitest';
import { probe, type ProbeRequest } from '../../../src/app/stream-probe/probe';
import { startFakeServer } from '../../harness/fake-server';

/** What the large update is tested on. The context's namespace is `shop`, and each of `withPods` has one pod. */
async function largeUpdates(withPods: string[], request: Partial<ProbeRequest>, mayListAll = true) {
  const kubeconfig = await startFakeServer(({ url = '' }, response) => {
    const namespace = /namespaces\/(\w+)/.exec(url)?.[1];
    if (url.includes('watch=')) return void response.end();
    if (!namespace && !mayListAll) return void response.writeHead(403).end('{}');
    const pods = withPods.map((each) => ({ metadata: { name: 'web', namespace: each } }));
    const items = pods.filter(({ metadata }) => !namespace || metadata.namespace === namespace);
    response.end(JSON.stringify({ metadata: { resourceVersion: '1' }, items }));
  });
  const { world } = await probe({ kubeconfig, durationSeconds: 0, ...request }, new AbortController().signal, () => {});
  const [{ streams, failure }] = world.observations.probes;
  expect(failure).toBeUndefined();
  return streams.filter((stream) => stream.test === 'large-event').map(({ name }) => name);
}

test.each<[string, string[], Partial<ProbeRequest>, string[]]>([
  ['the context’s namespace', ['bank', 'shop'], {}, ['pods in shop']],
  ['any other, if that is empty', ['bank'], {}, ['pods in bank']],
  ['no other than the one that was named', ['bank'], { namespace: 'shop' }, []],
  [
    'those that were chosen',
    ['bank', 'mail'],
    { namespace: 'shop', otherNamespaces: ['idle', 'mail'] },
    ['pods in mail'],
  ],
])('a probe takes its pod from %s', async (_, withPods, request, expected) => {
  expect(await largeUpdates(withPods, request)).toEqual(expected);
});

test('a user who may not list all pods is still probed', async () => {
  expect(await largeUpdates(['bank'], {}, false)).toEqual([]);
});
