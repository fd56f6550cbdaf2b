import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the network', () => {
  testPastes([
    ['Failed build model due to unable to find port 81 on service shop/till', ['error service.port-mismatch']],
    ['found port 80 on service shop/till', []],
  ]);
});
