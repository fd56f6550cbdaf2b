import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

describe('rollout.stuck-terminating', () => {
  const leaving = (seconds: number, meta = {}) =>
    k.pod('old', k.running(), { meta: { deletionTimestamp: k.ago(seconds), ...meta } });

  test('names the finalizer, after the grace period', () => {
    const meta = { finalizers: ['example.com/backup'] };
    const { outline, first } = k.diagnose([...k.settled(), leaving(60, meta)]);
    expect(outline).toEqual(['warning rollout.stuck-terminating Deployment/api']);
    expect(first.summary).toBe('Pod old is stuck terminating: it waits for finalizer example.com/backup.');
    expect(k.diagnose([...k.settled(), leaving(-600, meta)]).outline).toEqual([]);
  });

  test('stops a StatefulSet', () => {
    const set = k.object('StatefulSet', 'db', { replicas: 1 }, { replicas: 1 });
    expect(k.diagnose([set, leaving(60, k.ownedBy('StatefulSet', 'db'))]).outline).toEqual([
      'error rollout.stuck-terminating StatefulSet/db',
      '→ error rollout.stalled StatefulSet/db',
    ]);
  });

  test('in text', () => {
    const described = (lasts: string) =>
      explain(
        'Name:         web',
        'Namespace:    shop',
        'Node:         n1/192.0.2.1',
        `Status:       Terminating (lasts ${lasts})`,
      ).outline;
    expect(described('3h')).toEqual(['warning rollout.stuck-terminating Pod/web']);
    expect(described('<invalid>')).toEqual([]);
    const unkillable = (age: string) =>
      explain(`  Warning  FailedKillPod  ${age}  kubelet  error killing pod: failed`).outline;
    expect([unkillable('2m (x200 over 3h)'), unkillable('2m')]).toEqual([['warning rollout.stuck-terminating'], []]);
    const serving = leaving(-20, { creationTimestamp: k.ago(100) });
    expect(explain(JSON.stringify({ apiVersion: 'v1', ...serving }, null, 4)).outline).toEqual([]);
    expect(explain('web   1/1   Terminating   0   3d').outline).toEqual([]);
    expect(explain('NAME   STATUS        AGE', 'shop   Terminating   34d').outline).toEqual([
      'warning rollout.stuck-terminating Namespace/shop',
    ]);
  });
});
