import { describe, expect, test } from 'vitest';
import { blockedBy } from '../../harness/rules/references';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

describe('config.missing-configmap', () => {
  const text = 'configmap "settings" not found';

  test('offers the nearest name, with a command only if it has the keys', () => {
    const { outline, first } = blockedBy(text, { setting: { LOG_MODE: '' } });
    expect(outline).toEqual(k.stalling('config.missing-configmap'));
    expect(first.summary).toBe('ConfigMap "settings" does not exist in prod; the nearest name is "setting".');
    expect(first.fixes[0].command?.at(-1)).toContain(
      '/containers/0/env/0/valueFrom/configMapKeyRef/name","value":"setting"',
    );
    expect(blockedBy(text, { setting: {} }).first.fixes[0].command).toBeUndefined();
  });

  test('is only a wait once it exists', () => {
    expect(blockedBy(text, { settings: {} }).outline).toEqual(['info config.missing-configmap Deployment/api']);
  });

  test('explains a program that dies of it', () => {
    const answers = [k.logOf('a', 'FATAL cannot load: configmaps "settings" not found')];
    expect(k.diagnose([...k.stuck(), k.pod('a', k.crashLooping(k.exited(1)))], { answers }).outline).toEqual([
      'error config.missing-configmap Deployment/api',
      '→ error container.crash Deployment/api',
      '→ → error rollout.stalled Deployment/api',
    ]);
  });

  test('is not the answer to a look, a remark in a log, or a person’s sentence', () => {
    expect(explain('Last week I saw configmap "x" not found').outline).toEqual([]);
    expect(explain('$ kubectl get cm x', 'Error from server (NotFound): configmaps "x" not found').outline).toEqual([]);
    expect(explain('level=info msg="using defaults: configmap \\"x\\" not found"').outline).toEqual([]);
  });
});
