import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';

test.each([
  'Error from server: Get "https://n1:10250/containerLogs/shop/web/app": dial tcp 192.0.2.8:10250: i/o timeout',
  'Error from server: Get "https://192.0.2.8:10250/containerLogs/shop/web/app": x509: certificate signed by unknown authority',
  'Error from server: error dialing backend: remote error: tls: internal error',
  'Error from server: error dialing backend: No agent available',
  'error: You must be logged in to the server (the server has asked for the client to provide credentials ( pods/log web))',
])('%s', (text) => {
  expect(explain(text).outline).toEqual(['error api.kubelet-unreachable']);
});
