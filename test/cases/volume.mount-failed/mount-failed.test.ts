import { describe, expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import { creating, diagnose, held, timedOut } from '../../harness/rules/volumes';
import * as k from '../../harness/rules/world';

describe('a pod that waits for its volume', () => {
  const refused =
    'MountVolume.SetUp failed for volume "data" : mount failed: exit status 32 mount.nfs: access denied by server';

  test('gives the driver’s reason, and not the later timeout', () => {
    const { outline, first } = diagnose(creating, k.event(creating, 'FailedMount', refused, { at: 60 }), timedOut);
    expect(outline).toEqual(k.stalling('volume.mount-failed'));
    expect(first.summary).toBe('Volume data cannot be mounted: access is denied.');
  });

  test('leaves a missing Secret to its own rule', () => {
    const missing = k.event(
      creating,
      'FailedMount',
      'MountVolume.SetUp failed for volume "tls" : secret "tls" not found',
    );
    expect(diagnose(creating, missing, timedOut).outline).toEqual(k.stalling('config.missing-secret'));
  });

  test('is history once it runs', () => {
    const events = [held, timedOut, k.event(creating, 'FailedMount', refused)];
    expect(k.diagnose([...k.settled(), k.pod('a', k.running()), ...events]).outline).toEqual([]);
  });
});

testPastes([
  [
    'MountVolume.MountDevice failed for volume "v" : driver name x not found in the list of registered CSI drivers',
    ['error volume.mount-failed'],
  ],
  [
    'Unable to mount volumes for pod "web_prod(1)": timeout expired waiting for volumes to attach or mount',
    ['error volume.mount-failed'],
  ],
]);
