import fc from 'fast-check';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { test } from 'vitest';
import { rolloutLine } from '../../src/core/analysis/rollouts/status-line';
import { summarize } from '../../src/core/kinds/summarize';
import type { WorkloadFacts } from '../../src/core/model/facts';
import { attachLab } from '../harness/lab/lab';

// A real controller overwrites any status that a test sets, and passes through most states too fast to catch.
// So the real kubectl reads each state from a small server, which serves only these objects.
const lab = attachLab();
const count = fc.nat(2);
const mostlyAll = fc.constantFrom(0, 2, 2, 2);
const generations = fc.constantFrom([2, 2], [2, 2], [2, 2], [2, 2], [2, 2], [3, 2]);
const KINDS = {
  Deployment: fc.record({
    spec: fc.record({ replicas: count }),
    status: fc.record({
      replicas: count,
      updatedReplicas: count,
      availableReplicas: count,
      conditions: fc.constantFrom(
        [],
        [],
        [],
        [],
        [{ type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' }],
      ),
    }),
  }),
  DaemonSet: fc.record({
    spec: fc.record({
      updateStrategy: fc.record({
        type: fc.constantFrom('RollingUpdate', 'RollingUpdate', 'RollingUpdate', 'OnDelete'),
      }),
    }),
    status: fc.record({ desiredNumberScheduled: count, updatedNumberScheduled: count, numberAvailable: count }),
  }),
  StatefulSet: fc.record({
    spec: fc.record({
      replicas: count,
      updateStrategy: fc.constantFrom(
        { type: 'OnDelete' },
        { type: 'RollingUpdate' },
        { type: 'RollingUpdate' },
        { type: 'RollingUpdate', rollingUpdate: { partition: 0 } },
        { type: 'RollingUpdate', rollingUpdate: { partition: 1 } },
      ),
    }),
    status: fc.record({
      readyReplicas: mostlyAll,
      updatedReplicas: count,
      currentReplicas: count,
      currentRevision: fc.constant('a'),
      updateRevision: fc.constantFrom('a', 'b'),
    }),
  }),
};

// kubectl limits itself to five requests a second, so the kinds wait side by side.
test.concurrent.for([
  ['Deployment', 6],
  ['DaemonSet', 5],
  ['StatefulSet', 7],
] as const)('the state of a %s is what kubectl rollout status says', async ([kind, distinctStates], { expect }) => {
  const plural = `${kind.toLowerCase()}s`;
  const objects = fc
    .sample(fc.tuple(KINDS[kind] as fc.Arbitrary<any>, generations), { seed: 11, numRuns: 60 })
    .map(([{ spec, status }, [generation, observedGeneration]], index) => ({
      apiVersion: 'apps/v1',
      kind,
      metadata: { name: `w${index}`, namespace: 'default', generation, resourceVersion: '1' },
      spec,
      status: { ...status, observedGeneration },
    }));
  const discovery: Record<string, object> = {
    '/api': { kind: 'APIVersions', versions: [] },
    '/apis': {
      kind: 'APIGroupList',
      groups: [{ name: 'apps', versions: [{ groupVersion: 'apps/v1', version: 'v1' }] }],
    },
    '/apis/apps/v1': {
      kind: 'APIResourceList',
      groupVersion: 'apps/v1',
      resources: [{ name: plural, kind, namespaced: true, verbs: ['get'] }],
    },
  };
  const server = createServer(({ url = '' }, response) => {
    const object = objects[Number(/w(\d+)/.exec(url)?.[1])];
    response.setHeader('content-type', 'application/json');
    if (url.includes('watch=true')) return response.flushHeaders();
    const list = { apiVersion: 'apps/v1', kind: `${kind}List`, metadata: { resourceVersion: '1' }, items: [object] };
    response.end(JSON.stringify(discovery[url.split('?')[0]] ?? (url.includes('fieldSelector') ? list : object)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const flags = ['--server', `http://127.0.0.1:${(server.address() as AddressInfo).port}`, '--watch=false'];

  const names = objects.map(({ metadata }) => metadata.name);
  const { stdout, stderr } = await lab
    .kubectl(['rollout', 'status', plural, ...names, ...flags], { check: false })
    .finally(() => server.close().closeAllConnections());
  const ours = objects.map((object) => rolloutLine(summarize(object) as WorkloadFacts));
  const isError = (line: string | undefined) => line === undefined || line.includes('exceeded');
  // kubectl goes through the objects in order, and keeps its errors for the end.
  const said = [stdout, stderr].map((text) =>
    text
      .split('\n')
      .filter(Boolean)
      .map((line) => (line.includes('only available for') ? undefined : line.replace(/^error: /, ''))),
  );
  expect([ours.filter((line) => !isError(line)), ours.filter(isError)]).toEqual(said);
  const seen = new Set(said.flat().map((line) => line?.replace(/\d+|revision \w/g, '')));
  expect(seen.size).toBe(distinctStates);
});
