import { expect, test } from 'vitest';
import { caller, CRASHING, hearing, server, service } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';

test('a proxy’s TLS error says which side is plain, and a program’s own says nothing', () => {
  const reason = 'TLS error: 268435703:SSL routines:OPENSSL_internal:WRONG_VERSION_NUMBER';
  const { findings } = explain(`upstream connect error or disconnect/reset before headers. reset reason: ${reason}`);
  expect(findings.map(({ cause, brief }) => [cause, brief])).toEqual([
    ['mesh.mtls-mismatch', 'the server does not speak mesh TLS'],
  ]);
  expect(explain('curl: (35) error:0A00010B:SSL routines::wrong version number').outline.join()).not.toContain('mesh');
});

test('a pod with no sidecar is reset by pods that have one', () => {
  const meshed = server('db');
  meshed.spec.containers.push({ name: 'istio-proxy', image: 'proxyv2' });
  const against = (pod: object) =>
    hearing([service('db'), pod, caller(CRASHING, { DB_URL: 'http://db:5432' })], 'error: Connection reset by peer');
  expect(against(meshed).outline).toEqual([
    'error mesh.mtls-mismatch Deployment/api',
    '→ error container.crash Deployment/api',
  ]);
  expect(against(server('db')).outline).toEqual(['error container.crash Deployment/api']);
});
