import { describe, expect, test } from 'vitest';
import { baselineOf, progressOf } from '../../../../src/core/fixes/progress';
import { ago, deployment, diagnose, event, NOW, object, pod, replicaSet, waiting } from '../../../harness/rules/world';

describe('after a quota is raised', () => {
  const REFUSAL =
    'pods "api-r2-x" is forbidden: exceeded quota: team, requested: pods=1, used: pods=0, limited: pods=0';
  const failure = { type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message: REFUSAL };
  const overdue = { type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' };
  const quota = (pods: string) => object('ResourceQuota', 'team', {}, { hard: { pods }, used: { pods: '0' } });
  const refused = (secondsAgo: number) => {
    const set = replicaSet(2, 0, {}, { replicas: 0, conditions: [failure] });
    const api = deployment({ replicas: 0, updatedReplicas: 0, conditions: [overdue] });
    return [api, set, event(set, 'FailedCreate', REFUSAL, { at: secondsAgo })];
  };
  const created = (secondsAgo: number) => [
    deployment({ conditions: [overdue] }),
    replicaSet(2, 0),
    pod('api-r2-a', waiting('ContainerCreating'), { meta: { creationTimestamp: ago(secondsAgo) } }),
  ];

  test.for([
    ['the controller is still in its back-off', 900, [...refused(950), quota('1')], 'waiting'],
    ['quotas cannot be read, and the refusal is older than the fix', 100, refused(200), 'applied'],
    ['the first pod has just been created', 900, [...created(5), quota('1')], 'waiting'],
    ['the quota’s status lags behind its spec', 6, [...refused(2), quota('0')], 'applied'],
    ['the controller is refused again', 20, [...refused(5), quota('0')], 'failed'],
    ['the longest back-off is well past', 1400, [...refused(1450), quota('1')], 'failed'],
  ] as const)('and %s', ([, secondsAgo, objects, state]) => {
    const before = diagnose([...refused(60), quota('0')]);
    const start = { finding: before.first, appliedAt: NOW - secondsAgo * 1000, rolled: [] };
    const baseline = baselineOf(before.diagnosis.world, before.findings, start);
    const denied = objects.some(({ kind }) => kind === 'ResourceQuota') ? [] : ['ResourceQuota'];
    const { diagnosis, findings } = diagnose([...objects], { denied });
    expect(progressOf(diagnosis.world, findings, baseline).state).toBe(state);
  });
});
