import { describe, expect, test } from 'vitest';
import { pending } from '../../harness/rules/placement';
import { testVerdicts } from '../../harness/rules/schedule';
import { testPastes } from '../../harness/rules/text';
import { claim, coverage, diagnose, uses } from '../../harness/rules/volumes';
import * as k from '../../harness/rules/world';

describe('a bare verdict', () => {
  testVerdicts('volume.unbound-claim', [
    "3 node(s) didn't find available persistent volumes to bind.",
    'pod has unbound immediate PersistentVolumeClaims.',
  ]);
});

const volume = (name: string, spec: object, phase = 'Available') => ({
  kind: 'PersistentVolume',
  metadata: { name, uid: name, labels: { disk: 'hdd' } },
  spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '5Gi' }, ...spec },
  status: { phase },
});
const storageClass = { kind: 'StorageClass', metadata: { name: 'fast-ssd' }, provisioner: 'csi.example.com' };

describe('volume.unbound-claim', () => {
  const waiter = (age = 120) =>
    pending('pod has unbound immediate PersistentVolumeClaims', uses('orders'), {
      meta: { creationTimestamp: k.ago(age) },
    });

  test('says why each volume does not fit', () => {
    const { outline, evidence } = diagnose(
      waiter(2),
      claim(),
      volume('small', { capacity: { storage: '1Gi' } }),
      volume('taken', { claimRef: { namespace: 'shop', name: 'cart' } }, 'Bound'),
      volume('read', { accessModes: ['ReadOnlyMany'] }),
      volume('slow', { storageClassName: 'slow' }),
    );
    expect(outline).toEqual(k.stalling('volume.unbound-claim'));
    expect(evidence?.slice(1)).toEqual([
      'Volume small has 1Gi, and the claim asks for 5Gi',
      'Volume read is ReadOnlyMany, and the claim asks for ReadWriteOnce',
      'Volume slow has class slow, and the claim has no class',
      'Volume taken is taken by claim shop/cart',
    ]);
  });

  test('names the label that a selector misses, and the nearest class', () => {
    expect(
      diagnose(waiter(), claim({ selector: { matchLabels: { disk: 'ssd' } } }), volume('v', {})).first.summary,
    ).toBe('Claim orders has no volume: volume v has disk=hdd, and the claim selects disk=ssd.');
    const { first, evidence } = diagnose(waiter(), claim({ storageClassName: 'fast-sdd' }), storageClass);
    expect([first.brief, evidence?.at(-1)]).toEqual([
      'claim unbound: no class fast-sdd',
      'The nearest class is fast-ssd',
    ]);
  });

  test('gives a provisioner time', () => {
    const ordered = [claim({ storageClassName: 'fast-ssd' }), storageClass];
    expect(diagnose(waiter(5), ...ordered).outline).toEqual(['info volume.unbound-claim Deployment/api']);
    expect(diagnose(waiter(90), ...ordered).outline).toEqual(k.stalling('volume.unbound-claim'));
  });

  test('is not a silent scheduler, when the volume is made for the chosen node', () => {
    const silent = { ...waiter(), status: { phase: 'Pending' } };
    expect(diagnose(silent, claim({ storageClassName: 'fast-ssd' }), storageClass).outline).toEqual(
      k.stalling('volume.unbound-claim'),
    );
  });

  test('is history once the claim is bound', () => {
    const bound = claim({}, 'Bound');
    const complaint = k.event(
      bound,
      'FailedBinding',
      'no persistent volumes available for this claim and no storage class is set',
      { at: 60 },
    );
    expect(k.diagnose([bound, complaint], { coverage }).outline).toEqual([]);
  });
});

testPastes([
  [
    'failed to provision volume with StorageClass "gp3": rpc error: code = Internal desc = quota',
    ['error volume.unbound-claim'],
  ],
  ['storageclass.storage.k8s.io "standard" not found', ['error volume.unbound-claim']],
]);
