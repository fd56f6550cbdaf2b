import { describe, expect, test } from 'vitest';
import { explain, testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  testPastes([
    ['Error from server: client: etcd member https://db:2379 has no leader', ['error api.etcd-unhealthy']],
    ['etcd member a has a leader', []],
  ]);
});

test('componentstatuses’ check of a port that is switched off is no fault, and its check of etcd is', () => {
  const row = (name: string, url: string) =>
    `${name}   Unhealthy   Get "${url}": dial tcp ${new URL(url).host}: connect: connection refused`;
  expect(explain(row('scheduler', 'http://127.0.0.1:10251/healthz')).outline).toEqual([]);
  expect(explain(row('etcd-0', 'https://10.0.0.1:2379/health')).outline).toEqual(['error api.etcd-unhealthy']);
});
