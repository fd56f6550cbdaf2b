import { describe, expect, test } from 'vitest';
import * as k from '../../harness/rules/world';

describe('config.missing-secret', () => {
  const blocked = k.pod('a', k.waiting('CreateContainerConfigError', 'secret "db-login" not found'));
  const withNames = (...names: string[]) => ({ answers: [{ type: 'secret-names', namespace: k.NS, names } as const] });

  test('offers the nearest name, and no far one', () => {
    const near = k.diagnose([...k.stuck(), blocked], withNames('tls', 'db-logins'));
    expect(near.outline).toEqual(k.stalling('config.missing-secret'));
    expect(near.first.summary).toBe('Secret "db-login" does not exist in prod; the nearest name is "db-logins".');
    expect(k.diagnose([...k.stuck(), blocked], withNames('tls')).first.summary).toBe(
      'Secret "db-login" does not exist in prod.',
    );
  });

  test('names the keys that it must have', () => {
    const env = ['user', 'host'].map((key) => ({ name: key, valueFrom: { secretKeyRef: { name: 'db-login', key } } }));
    const pod = k.pod('a', k.waiting('CreateContainerConfigError', 'secret "db-login" not found'), {
      container: { env },
    });
    expect(k.diagnose([...k.stuck(), pod], withNames()).first.fixes.at(-1)).toEqual({
      title: 'Create Secret "db-login"',
      detail: 'It needs the keys user and host. The pod then starts by itself.',
    });
  });

  test('is only a wait once the Secret exists', () => {
    expect(k.diagnose([...k.stuck(), blocked], withNames('db-login')).outline).toEqual([
      'info config.missing-secret Deployment/api',
    ]);
  });

  test('a missing key or ConfigMap is not this', () => {
    for (const [cause, text] of [
      ['config.missing-key', "couldn't find key user in Secret prod/db-login"],
      ['config.missing-configmap', 'configmap "db-login" not found'],
    ]) {
      const { outline } = k.diagnose([...k.stuck(), k.pod('a', k.waiting('CreateContainerConfigError', text))]);
      expect(outline).toEqual(k.stalling(cause));
    }
  });

  test('a failed mount is history once the pod runs, or is gone', () => {
    const pod = k.pod('a', k.running());
    const failure = k.event(pod, 'FailedMount', 'MountVolume.SetUp failed for volume "v" : secret "tls" not found');
    expect(k.diagnose([...k.settled(), pod, failure]).outline).toEqual([]);
    expect(k.diagnose([...k.settled(), failure]).outline).toEqual([]);
  });
});
