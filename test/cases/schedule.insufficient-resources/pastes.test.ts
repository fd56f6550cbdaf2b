import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a verdict that is not the scheduler’s', () => {
  const pool = (name: string, why: string) => `incompatible with nodepool "${name}", ${why}`;
  const tainted = pool('gpu', 'did not tolerate gpu=true:NoSchedule');

  testPastes([
    [`${tainted}; ${pool('main', 'no instance type satisfied resources')}`, ['error schedule.insufficient-resources']],
    [tainted, ['error schedule.taint']],
    [
      'till   0/1   OutOfcpu   0   2m',
      ['error schedule.insufficient-resources Pod/till', '→ error rollout.stalled Pod/till'],
    ],
    ['till   0/1   Shutdown   0   2m', ['error rollout.stalled Pod/till']],
  ]);
});
