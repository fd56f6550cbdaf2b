import { describe, expect, test } from 'vitest';
import { blockedBy } from '../../harness/rules/references';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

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
