import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a verdict that is not the scheduler’s', () => {
  const pool = (name: string, why: string) => `incompatible with nodepool "${name}", ${why}`;
  const tainted = pool('gpu', 'did not tolerate gpu=true:NoSchedule');

  testPastes([
    [tainted, ['error schedule.taint']],
    ['the plugin did not tolerate the delay', []],
  ]);
});
