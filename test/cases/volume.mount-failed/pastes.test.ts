import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('events alone', () => {
  const uncached = 'MountVolume.SetUp failed for volume "tls" : failed to sync secret cache: timed out';

  testPastes([
    [eventRow('FailedMount', 20, uncached), ['error volume.mount-failed']],
    [eventRow('FailedMount', 2, uncached), []],
  ]);
});

describe('a node’s own log', () => {
  testPastes([
    ['attacher.MountDevice failed: exit status 32', ['error volume.mount-failed']],
    ['attacher.MountDevice successfully requested', []],
  ]);
});

describe('a client’s own words', () => {
  const runc = (words: string) => `Error: failed to start container "till": rootfs_linux.go:76: ${words}`;

  testPastes([
    [runc('mounting "/v/app" to rootfs at "/etc/app": not a directory'), ['error volume.mount-failed']],
    [runc('mounting done'), ['error container.crash']],
  ]);
});
