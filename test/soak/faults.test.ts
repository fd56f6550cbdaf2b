import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import * as faults from '../harness/faults/faults';
import { startRig, type Rig } from '../harness/faults/rig';
import type { Weight } from '../harness/faults/tree-child';
import { attachLab } from '../harness/lab/lab';
import { startControlPlane, startDroppingRoute, type DroppingRoute } from '../harness/lab/routes';

const ROUNDS = 5;
/** Deployments, and as many pods. */
const SIZE = 100;
const CHURN_MS = 5000;
/** By then, the code of every path is compiled and every bounded history is full. */
const WARM_ROUNDS = 2;
const HEAP_SLACK_MIB = 1.5;
const SOCKET_SLACK = 4;

async function churn({ change }: Rig, isOver: () => boolean): Promise<void> {
  while (!isOver()) await change().then(() => sleep(20));
}

test(`through ${ROUNDS} rounds of every fault, under churn, the tree ends equal and heap and sockets stay flat`, async () => {
  const plane = await startControlPlane(attachLab(), { servers: 1 });
  onTestFinished(() => plane.stop());
  let route!: DroppingRoute;
  const rig = await startRig(
    plane,
    'soak',
    SIZE,
    async (upstream) => (route = await startDroppingRoute(plane.lab, { upstream })).url,
  );
  onTestFinished(() => (rig.stop(), route.stop()));

  async function blackHole({ saysStale }: Rig) {
    await route.dropAll();
    await saysStale(/^Disconnected: no answer/).finally(() => route.restore());
  }
  const harms = { ...faults, blackHole };
  const recoveries = new Map<string, number[]>();
  const weights: Weight[] = [];
  const started = Date.now();
  await rig.caughtUp();

  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, harm] of Object.entries(harms)) {
      await rig.settled();
      // Nothing can be written to a server that is dead, and a write would hang on a frozen etcd.
      let isOver = harm === faults.killedServer || harm === faults.frozenEtcd;
      const churning = churn(rig, () => isOver);
      await harm(rig).finally(() => ((isOver = true), churning));
      const mendedAt = Date.now();
      await rig.caughtUp();
      recoveries.set(name, [...(recoveries.get(name) ?? []), Date.now() - mendedAt]);
    }
    const until = Date.now() + CHURN_MS;
    await churn(rig, () => Date.now() > until);
    await rig.caughtUp();
    await rig.settled();
    weights.push(await rig.tree.weigh());
  }

  const seconds = (ms: number) => (ms / 1000).toFixed(1);
  console.log(
    [
      `${seconds(Date.now() - started)} s, ${rig.changes() * 5} writes, ${rig.tap.requests.length} requests`,
      `heap, MiB: ${weights.map(({ heapMiB }) => heapMiB.toFixed(1)).join(', ')}`,
      `sockets: ${weights.map(({ sockets }) => sockets).join(', ')}`,
      ...[...recoveries].map(([name, times]) => `${name}: equal again after ${times.map(seconds).join(', ')} s`),
    ].join('\n'),
  );
  const [warm, ...later] = weights.slice(WARM_ROUNDS - 1);
  expect(Math.max(...later.map(({ heapMiB }) => heapMiB))).toBeLessThan(warm.heapMiB + HEAP_SLACK_MIB);
  expect(Math.max(...later.map(({ sockets }) => sockets))).toBeLessThanOrEqual(warm.sockets + SOCKET_SLACK);
});
