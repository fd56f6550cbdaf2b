import { describe, expect, test } from 'vitest';
import { commandOf, pending } from '../../harness/rules/placement';
import { testVerdicts } from '../../harness/rules/schedule';
import { claim, diagnose, uses } from '../../harness/rules/volumes';
import * as k from '../../harness/rules/world';

describe('a bare verdict', () => {
  testVerdicts('volume.missing-claim', ['persistentvolumeclaim "data" not found.']);
});

describe('volume.missing-claim', () => {
  const refused = (name: string) => pending(`persistentvolumeclaim "${name}" not found`, uses(name));

  test('offers the nearest claim', () => {
    const { outline, first } = diagnose(refused('ordres-'), claim({}, 'Bound'));
    expect(outline).toEqual(k.stalling('volume.missing-claim'));
    expect(first.brief).toBe('claim ordres- is missing');
    expect(commandOf(diagnose(refused('order'), claim({}, 'Bound')).first)).toContain('"claimName":"orders"');
  });

  test('is over once the claim exists', () => {
    const young = pending('persistentvolumeclaim "orders" not found', uses('orders'), {
      meta: { creationTimestamp: k.ago(2) },
    });
    expect(diagnose(young, claim({}, 'Bound')).outline).toEqual([]);
  });
});
