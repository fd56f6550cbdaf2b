import { describe } from 'vitest';
import { eventRow, testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  const probing = (address: string, path: string) =>
    eventRow('Unhealthy', 9, `Readiness probe failed: Get https://${address}${path}: dial tcp ${address}: i/o timeout`);

  testPastes([
    [
      probing('10.96.0.1:443', '/api/v1/nodes'),
      ['error api.service-ip-unreachable', '→ error probe.readiness-failing'],
    ],
    [probing('10.1.0.1:443', '/ready'), ['error probe.readiness-failing']],
  ]);
});
