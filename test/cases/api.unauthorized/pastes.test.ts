import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  testPastes([
    ['* kubernetes_secret.till: Unauthorized', ['error api.unauthorized']],
    ['* vault_secret.till: Unauthorized', []],
  ]);
});

describe('a deployment tool’s own words', () => {
  testPastes([
    [
      'preflight: could not find a JWS signature in the cluster-info ConfigMap for token ID "abcdef"',
      ['error api.unauthorized'],
    ],
    ['[discovery] Cluster info signature and contents are valid', []],
  ]);
});
