import { describe, expect, test } from 'vitest';
import * as k from '../../harness/rules/world';

const leaving = k.pod('old', k.running(), { revision: 1, meta: { deletionTimestamp: k.ago(-20) } });

describe('schedule.insufficient-resources', () => {
  const asks = (memory: string) => ({ container: { resources: { requests: { memory } } } });
  const verdict =
    '0/41 nodes are available: 40 node(s) had untolerated taint {gpu: true}, 1 Insufficient memory. preemption: 1 Insufficient cpu.';
  const pending = k.unscheduled('a', verdict, asks('3Gi'));

  test('does the sums for the nodes that the pod could use, and says when the old revision holds the place', () => {
    const nodes = [
      k.node('n1', {}, { memory: '4Gi' }),
      k.node('gpu', { taints: [{ effect: 'NoSchedule' }] }, { memory: '64Gi' }),
    ];
    const old = k.pod('old', k.running(), { revision: 1, ...asks('2560Mi') });
    const { outline, first, evidence } = k.diagnose([...k.stuck(), k.replicaSet(1, 1), ...nodes, old, pending]);
    expect(outline).toEqual(k.stalling('schedule.insufficient-resources'));
    expect(first.brief).toBe('no node has 3Gi memory');
    expect(evidence?.slice(1)).toEqual([
      'Needs 3Gi memory; the roomiest node, n1, has 1536Mi of 4Gi free',
      'The old revision holds 2560Mi there, and is kept until a new pod is ready',
    ]);
  });

  test('waits for an old pod that is leaving, and for an autoscaler', () => {
    expect(k.diagnose([...k.stuck(), pending, leaving]).outline).toEqual([
      'info schedule.insufficient-resources Deployment/api',
    ]);
    const scaleUp = k.event(pending, 'TriggeredScaleUp', 'pod triggered scale-up');
    expect(k.diagnose([...k.stuck(), pending, scaleUp]).outline).toEqual([
      'info schedule.insufficient-resources Deployment/api',
    ]);
  });

  test('a rolling update or a Job that advances with little room is only a wait', () => {
    const old = k.pod('old', k.running(), { revision: 1 });
    const starting = k.pod('b', { ...k.running(3), ready: false });
    expect(k.diagnose([...k.stuck(), k.replicaSet(1, 1), old, starting, pending]).outline).toEqual([
      'info schedule.insufficient-resources Deployment/api',
    ]);
    expect(k.diagnose([...k.stuck(), starting, pending]).outline).toEqual(
      k.stalling('schedule.insufficient-resources'),
    );
    const ofJob = { meta: k.ownedBy('Job', 'batch') };
    const job = [
      k.object('Job', 'batch', { parallelism: 2 }, { active: 2 }),
      k.pod('j1', k.running(), ofJob),
      k.unscheduled('j2', verdict, ofJob),
    ];
    expect(k.diagnose(job).outline).toEqual(['info schedule.insufficient-resources Job/batch']);
  });

  test('an older shortage does not outrank what the scheduler says now', () => {
    const tainted = k.unscheduled('a', '0/1 nodes are available: 1 node(s) had untolerated taint {a: b}.');
    const { outline } = k.diagnose([...k.stuck(), tainted, k.event(tainted, 'FailedScheduling', verdict)]);
    expect(outline).toEqual(k.stalling('schedule.taint'));
  });

  test('is history once the pod has a node', () => {
    const placed = k.pod('a', k.running());
    expect(k.diagnose([...k.settled(), placed, k.event(placed, 'FailedScheduling', verdict)]).outline).toEqual([]);
  });
});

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
