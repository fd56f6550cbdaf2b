import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const tainted = 'Name:   edge-2\nRoles:  worker\nTaints: node.kubernetes.io/disk-pressure:NoSchedule';

  testPastes([
    [tainted, ['error node.pressure Node/edge-2']],
    [`${tainted}\nConditions:\n  Type   Status\n  DiskPressure   False`, []],
  ]);
});

describe('events alone', () => {
  testPastes([
    [
      eventRow('ImageGCFailed', 9, 'failed to garbage collect required amount of images. Wanted to free 900 bytes'),
      ['error node.pressure'],
    ],
    [eventRow('ImageGCFailed', 1, 'failed to get imageFs info: unable to find data in memory cache'), []],
  ]);
});
