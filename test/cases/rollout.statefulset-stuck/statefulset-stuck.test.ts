import { describe, expect, test } from 'vitest';
import { describedContainer, describedPod } from '../../harness/rules/descriptions';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const serving = { readyReplicas: 1, availableReplicas: 1 };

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
  const effects = ['error image.not-found StatefulSet/db', '→ error rollout.stalled StatefulSet/db'];
  const stuck = ['error rollout.statefulset-stuck StatefulSet/db', ...effects.map((line) => `→ ${line}`)];

  test('comes before the fault that was fixed, and not before one that was not', () => {
    const { outline, first } = k.diagnose([set({}), member('two', unpullable)]);
    expect(outline).toEqual(stuck);
    expect(first.fixes[0].command?.slice(-3)).toEqual(['delete', 'pod', 'db-0']);
    expect(k.diagnose([set({}), member('three', unpullable)]).outline).toEqual(effects);
  });

  test('Parallel replaces a broken pod by itself, unless it is seen to pass the pod over', () => {
    const parallel = { ...set({}), spec: { replicas: 1, podManagementPolicy: 'Parallel' } };
    const outlineOf = (age: number) => {
      const meta = { ...k.ownedBy('StatefulSet', 'db'), creationTimestamp: k.ago(age) };
      const revision = { ...k.object('ControllerRevision', 'three', {}, {}, meta), revision: 3 };
      return k.diagnose([parallel, revision, member('two', unpullable)]).outline;
    };
    expect([outlineOf(2), outlineOf(200)]).toEqual([effects, stuck]);
  });

  test('a partition counts from the first ordinal', () => {
    const outlineOf = (start: number) => {
      const spec = { replicas: 2, ordinals: { start }, updateStrategy: { rollingUpdate: { partition: 1 } } };
      const broken = member('one', unpullable);
      return k.diagnose([
        { ...set({}), spec },
        { ...broken, metadata: { ...broken.metadata, name: 'db-5' } },
      ]).outline;
    };
    expect([outlineOf(5), outlineOf(4)]).toEqual([effects, stuck]);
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

describe('a described pod', () => {
  test('below its StatefulSet’s partition is meant to keep its image', () => {
    const waiting = ['    State:  Waiting', '      Reason:  ErrImagePull', '    Ready:  False'];
    const outline = (partition: number) =>
      explain(
        '$ kubectl describe statefulset till',
        'Name:             till',
        'Replicas:         2 desired | 2 total',
        'Update Strategy:  RollingUpdate',
        `  Partition:      ${partition}`,
        'Pod Template:',
        '  Containers:',
        '   main:',
        '    Image:  corp/till:4',
        ...describedPod('Containers:', ...describedContainer('main', '80/TCP', waiting)),
      ).outline;
    expect(outline(0)).toEqual([
      'error rollout.statefulset-stuck StatefulSet/till',
      '→ error rollout.stalled StatefulSet/till',
    ]);
    expect(outline(1)).toEqual(['error rollout.stalled StatefulSet/till']);
  });
});
