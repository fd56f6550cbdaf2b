import { describe } from 'vitest';
import { testSandboxErrors } from '../../harness/rules/network';

describe('a sandbox with no network', () => {
  testSandboxErrors('network.ip-exhausted', [
    'failed to allocate for range 0: no IP addresses available in range set: 10.1.0.1-10.1.0.254',
    'add cmd: failed to assign an IP address to container',
    'unable to allocate IP via local cilium agent: [POST /ipam][502] postIpamFailure  range is full',
    'Failed to allocate address: No available addresses',
  ]);
});
