import { expect, test } from 'vitest';
import { fromKubelet, MI, serving, usageOf } from '../../harness/rules/usage';
import * as k from '../../harness/rules/world';

const GI = 1024 * MI;
const as = (severity: string) => [`${severity} volume.full Deployment/api`];
const mounted = (readOnly = false) => ({ volumeMounts: [{ name: 'data', mountPath: '/data', readOnly }] });
const ORDERS = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'orders' } }] };
const claim = (storage: string) =>
  k.object('PersistentVolumeClaim', 'orders', {}, { phase: 'Bound', capacity: { storage } });
const stats = (figures: object) => fromKubelet(usageOf('a', {}, { volumes: [{ name: 'data', ...figures }] }));
const disk = (used: number, capacity: number, more: object = {}) =>
  stats({
    claim: 'orders',
    usedBytes: used * GI,
    availableBytes: (capacity - used) * GI,
    capacityBytes: capacity * GI,
    ...more,
  });
const withClaim = (answer: object, size = '10Gi', container = mounted()) =>
  serving(container, answer, { spec: ORDERS, others: [claim(size)] });
const withEmptyDir = (emptyDir: object, figures: object) =>
  serving(mounted(), stats(figures), { spec: { volumes: [{ name: 'data', emptyDir }] } });

test('a claim that is nearly full is named with its size', () => {
  const { outline, first, evidence } = withClaim(disk(9.5, 10));
  expect([outline, first.summary, evidence, first.fixes[0].title]).toEqual([
    as('warning'),
    'Volume data at /data (claim orders, 10Gi) is 95% full.',
    ['In pod a, 9.5Gi of 10Gi are used'],
    'Enlarge claim orders, or delete data from it',
  ]);
});

test('so is one that runs out of inodes', () => {
  const { outline, first } = withClaim(disk(1, 10, { inodes: 655_360, inodesFree: 4000 }));
  expect([outline, first.summary]).toEqual([as('warning'), expect.stringContaining('has used 99% of its inodes')]);
});

test.for([
  ['has room', withClaim(disk(8.5, 10, { inodes: 0, inodesFree: 0 })), []],
  ['is only read', withClaim(disk(10, 10), '10Gi', mounted(true)), []],
  ['is a raw device, with a size and no figures', withClaim(disk(0, 10, { availableBytes: 0 })), []],
  ['is huge', withClaim(disk(9200, 10_000), '10000Gi'), as('info')],
  ['is an emptyDir on a full node', withEmptyDir({}, { usedBytes: MI, availableBytes: 0, capacityBytes: GI }), []],
  ['is an emptyDir near its limit', withEmptyDir({ sizeLimit: '1Gi' }, { usedBytes: 990 * MI }), as('warning')],
  [
    'is a tmpfs that is smaller than its limit',
    withEmptyDir({ sizeLimit: '1Gi', medium: 'Memory' }, { usedBytes: 60 * MI, capacityBytes: 64 * MI }),
    as('warning'),
  ],
] as const)('a volume that %s', ([, { outline }, expected]) => {
  expect(outline).toEqual(expected);
});

test.for([
  [{ isOnNodeDisk: true }, 'is on the disk of node n1, which is 95% full', 'Make room on the disk of node n1'],
  [{}, 'is on a larger filesystem, which is 95% full', 'Make room on the filesystem that holds claim orders'],
] as const)('a claim is not blamed for a disk that it shares', ([more, words, title]) => {
  const { outline, first } = withClaim(disk(95, 100, { usedBytes: MI, ...more }));
  expect([outline, first.summary, first.fixes[0].title]).toEqual([
    as('warning'),
    expect.stringContaining(words),
    title,
  ]);
});

const crashing = (log: string, answer: any) =>
  k.diagnose(
    [...k.stuck(), claim('10Gi'), k.pod('a', k.crashLooping(k.exited(1)), { container: mounted(), spec: ORDERS })],
    {
      answers: [k.logOf('a', log), answer],
    },
  );

test('a volume with no room explains a crash that does not say why, and one with some does not', () => {
  const log = 'FATAL: could not write the checkpoint';
  expect(crashing(log, disk(10, 10))).toMatchObject({
    outline: k.crashing('volume.full'),
    first: { certainty: 'likely' },
  });
  expect(crashing(log, disk(9.3, 10)).outline).toEqual([...k.stalling('container.crash'), ...as('warning')]);
});

test('the figures join the program’s own error, and correct its fix', () => {
  const answer = disk(100, 100, { isOnNodeDisk: true });
  const { outline, evidence, first } = crashing('write /data/wal: no space left on device', answer);
  expect(outline).toEqual(k.crashing('volume.full'));
  expect(evidence).toContain('In pod a, 100Gi of 100Gi are used');
  expect(first.fixes[0].title).toBe('Make room on the disk of node n1');
});
