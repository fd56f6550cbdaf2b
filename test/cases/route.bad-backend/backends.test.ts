import { expect, test } from 'vitest';
import { BACKEND, describedIngress, httpRoute, ingress, refused } from '../../harness/rules/routes';
import { CRASHING, server, service, UNREADY } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const OF_INGRESS = ['error route.bad-backend Ingress/web'];
const OF_ROUTE = ['error route.bad-backend HTTPRoute/web'];

test('a slip in the name gets the nearest Service, and counts in the diagnosis of its workload', () => {
  const { outline, first, diagnosis } = k.diagnose([...BACKEND, ingress('db-svc')]);
  expect(outline).toEqual(OF_INGRESS);
  expect(first?.summary).toBe(
    'Ingress web sends shop.test/pay to the Service "db-svc", which does not exist; the nearest name is "db".',
  );
  expect(first?.fixes[0]?.command?.at(-1)).toContain(
    '"path":"/spec/rules/0/http/paths/0/backend/service/name","value":"db"',
  );
  const about = (name: string) => diagnosis.report({ target: { kind: 'Deployment', namespace: k.NS, name } }).findings;
  expect([about('db').length, about('api').length]).toEqual([1, 0]);
});

test('a targetPort is not a port of the Service', () => {
  const behind = [service('db', { ports: [{ port: 80, targetPort: 5432 }] }), server('db')];
  const { outline, first } = k.diagnose([...behind, ingress()]);
  expect([outline, first?.fixes[0]?.title]).toEqual([OF_INGRESS, 'Send it to port 80']);
  expect(first?.summary).toContain('which has only 80; 5432 is its targetPort');
});

test.each([
  ['a port name that the Service lacks', ingress('db', { name: 'http' }), OF_INGRESS],
  ['an HTTPRoute’s Service', httpRoute({ name: 'cart' }, refused('ResolvedRefs', 'BackendNotFound')), OF_ROUTE],
  ['a reference that is not granted', httpRoute({}, refused('ResolvedRefs', 'RefNotPermitted')), OF_ROUTE],
  [
    'an OpenShift Route’s Service',
    k.object('Route', 'web', { to: { kind: 'Service', name: 'cart' } }, {}),
    ['error route.bad-backend Route/web'],
  ],
  ['a sound Ingress', ingress(), []],
  ['a backend with no weight', httpRoute({ name: 'cart', weight: 0 }), []],
  ['a backend of another kind', httpRoute({ name: 'cart', kind: 'Backend', group: 'gateway.envoyproxy.io' }), []],
  ['a load balancer’s action', ingress('ssl-redirect', { name: 'use-annotation' }), []],
  [
    'a redirect',
    ingress('none', undefined, { meta: { annotations: { 'nginx.ingress.kubernetes.io/permanent-redirect': '/' } } }),
    [],
  ],
])('%s', (_, route, expected) => {
  expect(k.diagnose([...BACKEND, route]).outline).toEqual(expected);
});

test('nothing is missing where Services cannot be listed, or of an ExternalName', () => {
  expect(k.diagnose([ingress()], { denied: ['Service'] }).outline).toEqual([]);
  const external = service('db', { externalName: 'db.example', clusterIP: undefined, selector: undefined });
  expect(k.diagnose([external, ingress('db', { number: 443 })]).outline).toEqual([]);
});

test('a description shows it', () => {
  const rules = (ends: string) => describedIngress('Rules:', '  shop.test', `              /pay   till:80 (${ends})`);
  const { outline, findings } = explain(...rules('<error: services "till" not found>'));
  expect([outline, findings[0]?.subject?.namespace]).toEqual([OF_INGRESS, 'shop']);
  expect(findings[0]?.summary).toContain('sends shop.test/pay to the Service "till"');
  expect(explain(...rules('10.1.0.4:8080')).outline).toEqual([]);
});

test.each([
  ['selects nothing', [service('db')], ['error service.no-endpoints Service/db']],
  [
    'misses its pods',
    [service('db', { selector: { app: 'bd' } }), server('db')],
    ['error service.selector-mismatch Deployment/db', '→ error service.no-endpoints Service/db'],
  ],
  [
    'has one port that leads nowhere',
    [
      service('db', { ports: [5432, 5433].map((port) => ({ port, targetPort: port === 5432 ? 6000 : 5432 })) }),
      server('db'),
    ],
    ['error service.port-mismatch Deployment/db'],
  ],
  [
    'has pods that crash',
    [service('db'), server('db', { state: CRASHING })],
    ['error container.crash Deployment/db', '→ error service.no-endpoints Service/db'],
  ],
  ['has pods that are starting', [service('db'), server('db', { state: UNREADY, age: 40 })], []],
])('a Service that a route points at %s', (_, objects, expected) => {
  expect(k.diagnose([...objects, ingress()]).outline).toEqual(expected);
});

test('an Ingress that was only looked up, as by a probe, leads to no further request', () => {
  expect(k.diagnose([ingress()], { coverage: [] }).diagnosis.needs({})).toEqual([]);
});
