import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('events alone', () => {
  const loop = eventRow('BackOff', 9, 'Back-off restarting failed container');

  testPastes([
    [
      `${eventRow('Unhealthy', 9, 'Liveness probe failed: HTTP probe failed with statuscode: 500')}\n${loop}`,
      ['error probe.liveness-kills'],
    ],
    [
      `${eventRow('Unhealthy', 9, 'Liveness probe failed: dial tcp 10.1.0.9:80: connect: connection refused')}\n${loop}`,
      ['error container.crash'],
    ],
  ]);
});
