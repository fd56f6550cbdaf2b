import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the network', () => {
  testPastes([
    [
      'E0301 10:00:00.000000 1 proxier.go:9] "Failed to add IPVS service" err="no such file"',
      ['error network.service-proxy-down'],
    ],
    ['I0301 10:00:00.000000 1 proxier.go:9] "Adding new service"', []],
  ]);
});
