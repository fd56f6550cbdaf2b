import { afterAll, beforeAll, expect, test } from 'vitest';
import { attachLab } from '../harness/lab/lab';
import { probeStage } from '../harness/probing';
import { startControlPlane, startHaproxy, startLaggingServer, type ControlPlane } from '../harness/lab/routes';

// Two API servers on an etcd of their own, which these tests harm.
let plane: ControlPlane;
let stage: Awaited<ReturnType<typeof probeStage>>;
const roundRobin = (upstreams: string[]) => startHaproxy(plane.lab, { mode: 'tcp', settings: '', upstreams });

beforeAll(async () => {
  plane = await startControlPlane(attachLab(), { servers: 2 });
  stage = await probeStage(plane.lab, 'servers');
});
afterAll(async () => {
  await stage?.stop();
  await plane?.stop();
});

test('two servers behind a round-robin are healthy', async () => {
  const { causes, gaps } = await stage.run(await roundRobin(plane.urls), 5);
  expect({ causes, gaps }).toEqual({ causes: [], gaps: [] });
});

test('one that is behind the other is a version skew', async () => {
  const lagging = await startLaggingServer(plane.lab);
  const { causes, first } = await stage
    .run(await roundRobin([plane.urls[0], lagging.url]), 4)
    .finally(() => lagging.stop());
  expect([causes, first.evidence[0].text]).toEqual([
    ['stream.version-skew'],
    expect.stringContaining('Too large resource version'),
  ]);
});

test('a frozen etcd is named, although every watch stays open', async () => {
  plane.freezeEtcd();
  const { causes, first } = await stage.run(undefined, 5).finally(() => plane.thawEtcd());
  expect([causes, first.certainty]).toEqual([['api.etcd-unhealthy'], 'confirmed']);
});

test('killing one is a restart of one of several', async () => {
  const { causes, first } = await stage.run(await roundRobin(plane.urls), 60, () => plane.kill(1));
  expect([causes, first.summary]).toEqual([
    ['stream.backend-restart'],
    expect.stringContaining('one of several servers'),
  ]);
});
