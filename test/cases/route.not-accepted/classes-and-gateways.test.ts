import { expect, test } from 'vitest';
import { BACKEND, gateway, httpRoute, ingress, listOf, refused } from '../../harness/rules/routes';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const meta = { creationTimestamp: k.ago(900) };
const ofClass = (ingressClassName?: string, address = '') =>
  ingress('db', undefined, { spec: { ingressClassName }, meta, address });
const beside = (controller: string, route: object) => {
  const classes = listOf('IngressClass', [{ kind: 'IngressClass', metadata: { name: 'main' }, spec: { controller } }]);
  return k.diagnose([...BACKEND, route], { answers: [classes] });
};
const [NGINX, TRAEFIK] = ['k8s.io/ingress-nginx', 'traefik.io/ingress-controller'];

test.each([
  ['a class that is not there', TRAEFIK, ofClass('nginx'), ['error route.not-accepted Ingress/web']],
  ['no class, which nginx needs', NGINX, ofClass(), ['warning route.not-accepted Ingress/web']],
  ['no class, which Traefik takes', TRAEFIK, ofClass(), []],
  ['its class, and no address', NGINX, ofClass('main'), []],
  ['an address', NGINX, ofClass('gce', '192.0.2.7'), []],
])('an Ingress with %s', (_, controller, route, expected) => {
  expect(beside(controller, route).outline).toEqual(expected);
});

test('two tables show a class that is not there, and one does not', () => {
  const ingresses = [
    'NAME   CLASS   HOSTS       ADDRESS   PORTS   AGE',
    'web    nginx   shop.test             80      9m',
  ];
  const classes = [
    '$ kubectl get ingressclass',
    'NAME      CONTROLLER   PARAMETERS   AGE',
    'traefik   traefik.io   <none>       9d',
  ];
  expect(explain(...ingresses, ...classes).outline).toEqual(['error route.not-accepted Ingress/web']);
  expect(explain(...ingresses).outline).toEqual([]);
  expect(explain(ingresses.join('\n').replace('9m', '9d')).outline).toEqual(['info route.not-accepted Ingress/web']);
});

test('a refusal is quoted, unless it is of an earlier spec', () => {
  const condition = refused('Accepted', 'NotAllowedByListeners', 'Not from this namespace');
  const { outline, first } = k.diagnose([...BACKEND, httpRoute({}, condition)]);
  expect(outline).toEqual(['error route.not-accepted HTTPRoute/web']);
  expect(`${first?.summary} ${first?.fixes[0]?.title}`).toMatch(/Not from this namespace .*allowedRoutes/);
  const earlier = k.diagnose([...BACKEND, httpRoute({}, { ...condition, observedGeneration: 0 })]);
  expect(earlier.findings.map(({ cause }) => cause)).not.toContain('route.not-accepted');
});

test('a route’s Gateway is not there', () => {
  const among = (name: string) => {
    const gateways = [gateway({ conditions: [{ type: 'Accepted', status: 'True' }] }, {}, name)];
    return k.diagnose([...BACKEND, httpRoute({})], { answers: [listOf('Gateway', gateways, k.NS)] });
  };
  expect([among('edges').outline, among('edge').outline]).toEqual([['error route.not-accepted HTTPRoute/web'], []]);
  expect(among('edges').first?.fixes[0]?.title).toBe('Attach it to the Gateway edges');
});

test('a Gateway waits for a controller', () => {
  const conditions = [{ type: 'Accepted', status: 'Unknown', reason: 'Pending', message: 'Waiting for controller' }];
  expect(k.diagnose([gateway({ conditions }, meta)]).outline).toEqual(['warning route.not-accepted Gateway/edge']);
  expect(k.diagnose([gateway({ conditions }, { creationTimestamp: k.ago(5) })]).outline).toEqual([]);
});

test('a described route is read', () => {
  const { outline } = explain(
    'Name:         web',
    'API Version:  gateway.networking.k8s.io/v1',
    'Kind:         HTTPRoute',
    'Status:',
    '  Parents:',
    '    Conditions:',
    '      Message:  No hostname fits',
    '      Reason:   NoMatchingListenerHostname',
    '      Status:   False',
    '      Type:     Accepted',
  );
  expect(outline).toEqual(['error route.not-accepted HTTPRoute/web']);
});
