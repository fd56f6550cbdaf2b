import { afterAll, beforeAll, expect, test } from 'vitest';
import * as faults from '../harness/faults/faults';
import { startRig, type Rig } from '../harness/faults/rig';
import { attachLab } from '../harness/lab/lab';
import { startControlPlane, type ControlPlane } from '../harness/lab/routes';

let plane: ControlPlane;
let rigs: Rig[] = [];

beforeAll(async () => {
  plane = await startControlPlane(attachLab(), { servers: 1 });
  rigs = await Promise.all([0, 1, 2, 3].map((index) => startRig(plane, `faults-${index}`, 2)));
});
afterAll(async () => {
  for (const rig of rigs) rig.stop();
  await plane?.stop();
});

async function expectToSurvive(rig: Rig, ...harms: ((rig: Rig) => Promise<void>)[]) {
  await rig.caughtUp();
  for (const harm of harms) {
    await rig.settled();
    await harm(rig);
    await rig.caughtUp();
  }
}

test.concurrent('cut watches, half a line and dropped watches lose nothing, and need no new list', async () => {
  await expectToSurvive(rigs[0], faults.cutWatches, faults.halfALine, faults.droppedWatches);
  expect(rigs[0].tap.requests.filter(({ path }) => path.includes('/pods?limit='))).toHaveLength(1);
});

test.concurrent('with an expired token the tree is stale, until the token is renewed', () =>
  expectToSurvive(rigs[1], faults.expiredToken),
);

test.concurrent('after a sleep the tree is stale, and catches up', () =>
  expectToSurvive(rigs[2], faults.sleepAndResume),
);

test.concurrent('a server that answers 429 is named, and left alone for as long as it asks', () =>
  expectToSurvive(rigs[3], faults.throttled),
);

test('with etcd frozen the tree is stale, although the server answers', () =>
  expectToSurvive(rigs[1], faults.frozenEtcd));

test('through a killed API server and the 410 that follows, the tree is stale and then equal', () =>
  expectToSurvive(rigs[2], faults.killedServer));
