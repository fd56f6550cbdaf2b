import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a stream', () => {
  const SENDING = 'error: error upgrading connection: error sending request: Post "https://k.corp.test/api/v1/pods/a';

  testPastes([
    [`${SENDING}/portforward": EOF`, ['error stream.upgrade-refused']],
    [`${SENDING}/portforward": dial tcp: i/o timeout`, ['error api.unreachable']],
    ['Reason: Handshake status 200 OK', ['warning stream.upgrade-refused']],
    ['Reason: Handshake status 403 Forbidden', []],
  ]);
});
