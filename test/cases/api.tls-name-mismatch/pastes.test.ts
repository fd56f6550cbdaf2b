import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  testPastes([
    [
      'ERROR Certificate did not match expected hostname: k.corp.test. Certificate: {}\n  File "/app/kubernetes/client/rest.py", line 9, in request',
      ['error api.tls-name-mismatch'],
    ],
    [
      'ERROR Certificate did not match expected hostname: db.corp.test. Certificate: {}\n  File "/app/pymongo/pool.py", line 9, in connect',
      [],
    ],
  ]);
});
