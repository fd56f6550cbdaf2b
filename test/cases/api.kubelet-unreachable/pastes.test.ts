import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  testPastes([
    ['E0301 10:00:00.000000 7 tunnel.go:9] "currently no tunnels available"', ['error api.kubelet-unreachable']],
    ['tunnels available: 2', []],
  ]);
});
