import { describe, expect, test } from 'vitest';
import { Redactor } from '../../../src/core/redact/redactor';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const serving = { readyReplicas: 1, availableReplicas: 1 };

test('rollout.paused takes a change that waits', () => {
  const paused = (updatedReplicas: number) =>
    k.diagnose([k.deployment({ ...serving, updatedReplicas }, { paused: true }), k.replicaSet(2, 1)]).outline;
  expect(paused(0)).toEqual(k.stalling('rollout.paused'));
  expect(paused(1)).toEqual([]);
});

describe('rollout.scaled-to-zero', () => {
  const idle = [
    k.object('Deployment', 'db', { replicas: 0, template: { metadata: { labels: { app: 'db' } } } }, {}),
    k.object('Service', 'db', { clusterIP: '10.96.0.7', selector: { app: 'db' }, ports: [{ port: 5432 }] }, {}),
  ];
  const caller = (state: object) =>
    k.pod('a', state, { container: { env: [{ name: 'DB', value: 'pg://db:5432/x' }] } });

  test('is info while its callers are well', () => {
    const { outline } = k.diagnose([...idle, ...k.settled(), caller(k.running())]);
    expect(outline).toEqual(['info rollout.scaled-to-zero Deployment/db']);
  });

  test('is an error once one fails', () => {
    const answers = [k.logOf('a', 'FATAL dial tcp 10.96.0.7:5432: connect: connection refused')];
    const { findings } = k.diagnose([...idle, ...k.stuck(), caller(k.crashLooping(k.exited(1)))], { answers });
    const scaled = findings.find(({ cause }) => cause === 'rollout.scaled-to-zero');
    expect([scaled?.severity, scaled?.fixes[0].command?.slice(-3)]).toEqual([
      'error',
      ['scale', 'deployment/db', '--replicas=1'],
    ]);
  });
});

describe('rollout.statefulset-stuck', () => {
  const set = (status: object, updateStrategy: object = {}) =>
    k.object(
      'StatefulSet',
      'db',
      { replicas: 1, updateStrategy },
      { replicas: 1, currentRevision: 'one', updateRevision: 'three', ...status },
    );
  const member = (revision: string, state: object) =>
    k.pod('db-0', state, {
      meta: { ...k.ownedBy('StatefulSet', 'db'), labels: { 'controller-revision-hash': revision } },
    });
  const unpullable = k.waiting('ErrImagePull', 'manifest unknown');

  test('comes before the fault that was mended, and not before one that was not', () => {
    const effects = ['error image.not-found StatefulSet/db', '→ error rollout.stalled StatefulSet/db'];
    const { outline, first } = k.diagnose([set({}), member('two', unpullable)]);
    expect(outline).toEqual(['error rollout.statefulset-stuck StatefulSet/db', ...effects.map((line) => `→ ${line}`)]);
    expect(first.fixes[0].command?.slice(-3)).toEqual(['delete', 'pod', 'db-0']);
    expect(k.diagnose([set({}), member('three', unpullable)]).outline).toEqual(effects);
  });

  test('Parallel replaces a broken pod by itself, unless it is seen to pass the pod over', () => {
    const parallel = { ...set({}), spec: { replicas: 1, podManagementPolicy: 'Parallel' } };
    const firstCause = (age: number) => {
      const meta = { ...k.ownedBy('StatefulSet', 'db'), creationTimestamp: k.ago(age) };
      const revision = { ...k.object('ControllerRevision', 'three', {}, {}, meta), revision: 3 };
      return k.diagnose([parallel, revision, member('two', unpullable)]).first.cause;
    };
    expect([firstCause(2), firstCause(200)]).toEqual(['image.not-found', 'rollout.statefulset-stuck']);
  });

  test('a partition counts from the first ordinal', () => {
    const firstCause = (start: number) => {
      const spec = { replicas: 2, ordinals: { start }, updateStrategy: { rollingUpdate: { partition: 1 } } };
      const broken = member('one', unpullable);
      return k.diagnose([
        { ...set({}), spec },
        { ...broken, metadata: { ...broken.metadata, name: 'db-5' } },
      ]).first.cause;
    };
    expect([firstCause(5), firstCause(4)]).toEqual(['image.not-found', 'rollout.statefulset-stuck']);
  });

  test('OnDelete and a partition hold a change; a rolling update does not', () => {
    const outline = (strategy: object, updatedReplicas = 0) =>
      k.diagnose([set({ ...serving, updatedReplicas }, strategy), member('one', k.running())]).outline;
    const held = ['info rollout.statefulset-stuck StatefulSet/db'];
    expect(outline({ type: 'OnDelete' })).toEqual(held);
    expect(outline({ rollingUpdate: { partition: 1 } })).toEqual(held);
    expect(outline({ type: 'OnDelete' }, 1)).toEqual([]);
    expect(outline({ rollingUpdate: { partition: 0 } })).toEqual([]);
  });
});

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

test('rollout.not-observed gives the controller time', () => {
  const changed = (seconds: number) => {
    const managedFields = [{ time: k.ago(seconds) }, { time: k.ago(1), subresource: 'status' }];
    const raw = k.object(
      'Deployment',
      'api',
      { replicas: 1 },
      { replicas: 1, ...serving },
      { generation: 2, managedFields },
    );
    return k.diagnose([new Redactor().object(raw)]).outline;
  };
  expect(changed(45)).toEqual(k.stalling('rollout.not-observed'));
  expect(changed(3)).toEqual([]);
});

test('a sandbox that fails in words that no rule knows is a stall, and in known words only their cause', () => {
  const event = 'Warning  FailedCreatePodSandBox  1m  kubelet  Failed to create pod sandbox';
  expect(explain(`${event}.`).outline).toEqual(['error rollout.stalled']);
  expect(explain(`${event}: no IP addresses available in range set: 10.1.0.1-10.1.0.2`).outline).toEqual([
    'error network.ip-exhausted',
  ]);
});
