import { describe, expect, test } from 'vitest';
import { summarize } from '../../../src/core/kinds/summarize';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const container = { env: [{ name: 'MODE', valueFrom: { configMapKeyRef: { name: 'settings', key: 'LOG_MODE' } } }] };
const template = { spec: { containers: [{ name: 'main', ...container }] } };

function blockedBy(text: string, configMaps: Record<string, object>) {
  const facts = Object.entries(configMaps).map(([name, data]) =>
    summarize({ ...k.object('ConfigMap', name, {}, {}), data })!,
  );
  const pod = k.pod('a', k.waiting('CreateContainerConfigError', text), { container });
  return k.diagnose([k.deployment({}, { template }), k.replicaSet(2, 0), pod], {
    answers: [{ type: 'list', kind: 'ConfigMap', namespace: k.NS, facts }],
  });
}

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

describe('config.missing-key', () => {
  const text = "couldn't find key LOG_MODE in ConfigMap prod/settings";

  test('offers the nearest key, and is only a wait once the key exists', () => {
    const { outline, first } = blockedBy(text, { settings: { 'log-mode': '', port: '' } });
    expect(outline).toEqual(k.stalling('config.missing-key'));
    expect(first.summary).toBe('ConfigMap "settings" has no key "LOG_MODE"; the nearest is "log-mode".');
    expect(blockedBy(text, { settings: { LOG_MODE: '' } }).outline).toEqual(['info config.missing-key Deployment/api']);
  });

  test('finds a volume’s Secret, and outdates its having been missing', () => {
    const volumes = [{ name: 'certs', secret: { secretName: 'tls', items: [{ key: 'ca.crt' }] } }];
    const pod = k.pod('a', k.waiting('ContainerCreating'), { ip: '', spec: { volumes } });
    const failure = (why: string, at: number) =>
      k.event(pod, 'FailedMount', `MountVolume.SetUp failed for volume "certs" : ${why}`, { at });
    const { outline, first } = k.diagnose([
      ...k.stuck(),
      pod,
      failure('references non-existent secret key: ca.crt', 5),
      failure('secret "tls" not found', 50),
    ]);
    expect(outline).toEqual(k.stalling('config.missing-key'));
    expect(first.summary).toBe('Secret "tls" has no key "ca.crt".');
  });

  test.each([
    ["Error: couldn't find key VALUE in Secret default/app", 'Secret "app" has no key "VALUE".'],
    [
      'MountVolume.SetUp failed for volume "v" : references non-existent secret key: ca.crt',
      'The volume’s Secret has no key "ca.crt".',
    ],
  ])('%s', (line, summary) => {
    const { outline, findings } = explain(line);
    expect([outline, findings[0].summary]).toEqual([['error config.missing-key'], summary]);
  });
});
