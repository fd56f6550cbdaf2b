import { expect, test } from 'vitest';
import * as k from '../../harness/rules/world';

const serving = { readyReplicas: 1, availableReplicas: 1 };

test('rollout.paused takes a change that waits', () => {
  const paused = (updatedReplicas: number) =>
    k.diagnose([k.deployment({ ...serving, updatedReplicas }, { paused: true }), k.replicaSet(2, 1)]).outline;
  expect(paused(0)).toEqual(k.stalling('rollout.paused'));
  expect(paused(1)).toEqual([]);
});
