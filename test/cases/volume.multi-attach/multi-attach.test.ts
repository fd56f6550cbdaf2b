import { describe, expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import { creating, diagnose, held, timedOut, uses } from '../../harness/rules/volumes';
import * as k from '../../harness/rules/world';

describe('a pod that waits for its volume', () => {
  test('which the old revision holds', () => {
    const old = k.pod('old', k.running(), { revision: 1, spec: uses('orders') });
    const { outline, first } = diagnose(k.replicaSet(1, 1), old, creating, held, timedOut);
    expect(outline).toEqual(k.stalling('volume.multi-attach'));
    expect(first.brief).toBe('old revision holds its volume');
  });
});

testPastes([
  [
    'Multi-Attach error for volume "pvc-1" Volume is already exclusively attached to one node',
    ['error volume.multi-attach'],
  ],
]);
