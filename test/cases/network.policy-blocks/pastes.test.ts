import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the network', () => {
  testPastes([
    ['edge-2: drop: Policy denied (L3) 10.1.0.4 => 10.1.0.9', ['error network.policy-blocks']],
    ['edge-2: drop: Stale address', []],
    ['shop/till-0:4000 <> shop/db-0:5432 Policy denied DROPPED (TCP Flags: SYN)', ['error network.policy-blocks']],
    ['shop/till-0:4000 -> shop/db-0:5432 to-endpoint FORWARDED (TCP Flags: SYN)', []],
  ]);
});
