import { expect, test } from 'vitest';
import { RestartDelays } from '../../../../src/extension/engine/restart-delays';

test('a worker that keeps dying waits ever longer, up to five minutes, and one that has lived starts afresh', () => {
  const delays = new RestartDelays();
  let now = 0;
  const diesAfter = (livedMs: number) => {
    const delay = delays.next((now += livedMs));
    now += delay;
    return delay / 1000;
  };
  expect(Array.from({ length: 10 }, () => diesAfter(20_000))).toEqual([2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
  expect(diesAfter(61_000)).toBe(2);
});
