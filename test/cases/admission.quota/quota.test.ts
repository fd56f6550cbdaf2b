import { describe, expect, test } from 'vitest';
import { testRefusals } from '../../harness/rules/admission';
import * as k from '../../harness/rules/world';

testRefusals('admission.quota', [
  [
    'exceeded quota: q, requested: services=1, used: services=4, limited: services=4',
    /services needs 1 more, with 4 of 4/,
  ],
  ['maximum storage usage per PersistentVolumeClaim is 2Gi, but request is 5Gi', /refuses the claim: .* is 5Gi\.$/],
  ['insufficient quota to match these scopes: [{PriorityClass In [system-node-critical]}]', /system-node-critical/],
]);

describe('a quota beside what is missing', () => {
  const quota = (resource: string, used: string, hard: string) =>
    k.object('ResourceQuota', 'q', {}, { hard: { [resource]: hard }, used: { [resource]: used } });

  test('a Service whose workload is there', () => {
    const caller = k.pod('a', k.running(), { container: { env: [{ name: 'CART', value: 'cart:7070' }] } });
    const cart = k.object(
      'Deployment',
      'cart',
      { replicas: 1 },
      { replicas: 1, updatedReplicas: 1, availableReplicas: 1 },
    );
    expect(k.diagnose([...k.settled(), caller, cart, quota('services', '2', '2')]).outline).toEqual([
      'error admission.quota ResourceQuota/q',
    ]);
    expect(k.diagnose([...k.settled(), caller, cart, quota('services', '1', '2')]).outline).toEqual([]);
    expect(k.diagnose([...k.settled(), caller, quota('services', '2', '2')]).outline).toEqual([]);
  });

  test('a claim', () => {
    const waiting = [
      ...k.stuck(),
      k.unscheduled('a', '0/1 nodes are available: persistentvolumeclaim "data" not found.'),
    ];
    expect(k.diagnose([...waiting, quota('requests.storage', '1Gi', '1Gi')]).outline).toEqual([
      'error admission.quota ResourceQuota/q',
      '→ error volume.missing-claim Deployment/api',
      '→ → error rollout.stalled Deployment/api',
    ]);
    expect(k.diagnose([...waiting, quota('requests.storage', '1Gi', '50Gi')]).outline).toEqual(
      k.stalling('volume.missing-claim'),
    );
  });
});

const leaving = k.pod('old', k.running(), { revision: 1, meta: { deletionTimestamp: k.ago(-20) } });

describe('admission.quota', () => {
  const exceeded =
    'pods "api-x" is forbidden: exceeded quota: compute, requested: limits.cpu=500m, used: limits.cpu=1800m, limited: limits.cpu=2';
  const refused = (message: string) => [
    k.deployment({ replicas: 0, updatedReplicas: 0 }, { replicas: 3 }),
    k.replicaSet(
      2,
      0,
      {},
      { conditions: [{ type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message }] },
    ),
  ];
  const quota = (hard: string) =>
    k.object('ResourceQuota', 'compute', {}, { hard: { 'limits.cpu': hard }, used: { 'limits.cpu': '1800m' } });

  test('gives the arithmetic, and a quota that fits every missing pod', () => {
    const { outline, first } = k.diagnose([...refused(exceeded), quota('2')]);
    expect(outline).toEqual(k.stalling('admission.quota'));
    expect(first.summary).toBe('Quota compute has no room: limits.cpu needs 500m more, with 1800m of 2 used.');
    expect(first.fixes[0].command?.at(-1)).toBe('{"spec":{"hard":{"limits.cpu":"3300m"}}}');
  });

  test('raises what the later pods would run out of, too', () => {
    const [deployment, replicaSet] = refused(exceeded) as any[];
    replicaSet.spec.template.spec.containers[0].resources = { limits: { cpu: '500m', memory: '1Gi' } };
    const hard = { 'limits.cpu': '2', 'requests.memory': '2Gi', pods: '9', services: '0' };
    const { first } = k.diagnose([
      deployment,
      replicaSet,
      k.object('ResourceQuota', 'compute', {}, { hard, used: { 'limits.cpu': '1800m' } }),
    ]);
    expect(first.fixes[0].title).toBe('Raise quota compute to limits.cpu=3300m and requests.memory=3Gi');
  });

  test('stands on the refusal alone when quotas cannot be read', () => {
    expect(k.diagnose(refused(exceeded), { denied: ['ResourceQuota'] }).outline).toEqual(k.stalling('admission.quota'));
  });

  test('is only a wait once the quota has room, or while an old pod leaves', () => {
    expect(k.diagnose([...refused(exceeded), quota('4')]).outline).toEqual(['info admission.quota Deployment/api']);
    expect(k.diagnose([...refused(exceeded), quota('2'), leaving]).outline).toEqual([
      'info admission.quota Deployment/api',
    ]);
  });

  test.each([
    [
      'failed quota: compute: must specify limits.cpu for: main',
      'Quota compute refuses pods that do not set limits.cpu for: main.',
    ],
    [
      'maximum memory usage per Container is 1Gi, but limit is 2Gi',
      'A LimitRange refuses the pod: maximum memory usage per Container is 1Gi, but limit is 2Gi.',
    ],
  ])('takes "%s"', (text, summary) => {
    const { outline, first } = k.diagnose(refused(`pods "api-x" is forbidden: ${text}`));
    expect([outline, first.summary]).toEqual([k.stalling('admission.quota'), summary]);
  });

  test('an event counts only while its StatefulSet lacks a pod', () => {
    const outlineWith = (replicas: number) => {
      const set = k.object('StatefulSet', 'db', { replicas: 2 }, { replicas, readyReplicas: replicas });
      return k.diagnose([set, quota('2'), k.event(set, 'FailedCreate', exceeded)]).outline;
    };
    expect(outlineWith(1)).toEqual(['error admission.quota StatefulSet/db', '→ error rollout.stalled StatefulSet/db']);
    expect(outlineWith(2)).toEqual([]);
  });
});
