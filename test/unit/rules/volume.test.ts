// The lab has no CSI driver: the attach and provisioning messages are those of kube-controller-manager and its sidecars.
import { describe, expect, test } from 'vitest';
import { commandOf, pending } from '../../harness/rules/placement';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const uses = (claimName: string) => ({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });
const ASKS = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '5Gi' } } };
const claim = (spec: object = {}, phase = 'Pending') =>
  k.object('PersistentVolumeClaim', 'orders', { ...ASKS, ...spec }, { phase });
const volume = (name: string, spec: object, phase = 'Available') => ({
  kind: 'PersistentVolume',
  metadata: { name, uid: name, labels: { disk: 'hdd' } },
  spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '5Gi' }, ...spec },
  status: { phase },
});
const storageClass = { kind: 'StorageClass', metadata: { name: 'fast-ssd' }, provisioner: 'csi.example.com' };
const coverage = ['Pod', 'PersistentVolumeClaim', 'PersistentVolume', 'StorageClass'].map((kind) => ({
  kind,
  state: 'complete' as const,
}));
const diagnose = (...objects: object[]) => k.diagnose([...k.stuck(), ...objects], { coverage });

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

describe('a pod that waits for its volume', () => {
  const creating = k.pod('a', k.waiting('ContainerCreating'), { ip: '', spec: { nodeName: 'n2', ...uses('orders') } });
  const timedOut = k.event(
    creating,
    'FailedMount',
    'Unable to attach or mount volumes: unmounted volumes=[data], unattached volumes=[data]: timed out waiting for the condition',
  );
  const held = k.event(
    creating,
    'FailedAttachVolume',
    'Multi-Attach error for volume "pvc-1" Volume is already used by pod(s) old',
    { at: 110 },
  );
  const refused =
    'MountVolume.SetUp failed for volume "data" : mount failed: exit status 32 mount.nfs: access denied by server';

  test('which the old revision holds', () => {
    const old = k.pod('old', k.running(), { revision: 1, spec: uses('orders') });
    const { outline, first } = diagnose(k.replicaSet(1, 1), old, creating, held, timedOut);
    expect(outline).toEqual(k.stalling('volume.multi-attach'));
    expect(first.brief).toBe('old revision holds its volume');
  });

  test('gives the driver’s reason, and not the later timeout', () => {
    const { outline, first } = diagnose(creating, k.event(creating, 'FailedMount', refused, { at: 60 }), timedOut);
    expect(outline).toEqual(k.stalling('volume.mount-failed'));
    expect(first.summary).toBe('Volume data cannot be mounted: access is denied.');
  });

  test('leaves a missing Secret to its own rule', () => {
    const missing = k.event(
      creating,
      'FailedMount',
      'MountVolume.SetUp failed for volume "tls" : secret "tls" not found',
    );
    expect(diagnose(creating, missing, timedOut).outline).toEqual(k.stalling('config.missing-secret'));
  });

  test('is history once it runs', () => {
    const events = [held, timedOut, k.event(creating, 'FailedMount', refused)];
    expect(k.diagnose([...k.settled(), k.pod('a', k.running()), ...events]).outline).toEqual([]);
  });
});

test.for([
  [
    'volume.unbound-claim',
    'failed to provision volume with StorageClass "gp3": rpc error: code = Internal desc = quota',
  ],
  ['volume.unbound-claim', 'storageclass.storage.k8s.io "standard" not found'],
  ['volume.multi-attach', 'Multi-Attach error for volume "pvc-1" Volume is already exclusively attached to one node'],
  [
    'volume.mount-failed',
    'MountVolume.MountDevice failed for volume "v" : driver name x not found in the list of registered CSI drivers',
  ],
  [
    'volume.mount-failed',
    'Unable to mount volumes for pod "web_prod(1)": timeout expired waiting for volumes to attach or mount',
  ],
])('a bare line: %s', ([cause, line = '']) => {
  expect(explain(line).outline).toEqual([`error ${cause}`]);
});
