import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the network', () => {
  testPastes([
    [
      'Error registering network: failed to acquire lease: node "edge-2" pod cidr not assigned',
      ['error network.cni-not-ready'],
    ],
    ['Runtime conditions: RuntimeReady=true, NetworkReady=true', []],
  ]);
});
