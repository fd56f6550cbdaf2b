import { expect, test } from 'vitest';
import { condition, custom } from '../../harness/rules/delivery';
import { BACKEND, gateway, httpRoute, ingress, refused } from '../../harness/rules/routes';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const secured = (annotations = {}, secretName = 'shop-tls') =>
  ingress('db', undefined, { spec: { tls: [{ secretName }] }, meta: { annotations } });
const among = (names: string[], ...objects: object[]) =>
  k.diagnose([...BACKEND, ...objects], { answers: [{ type: 'secret-names', namespace: k.NS, names }] });

test('an Ingress’s Secret is missing, and another has nearly its name', () => {
  const { outline, first } = among(['shop-tsl', 'my-shop-tls'], secured());
  expect([outline, first?.fixes[0]?.title]).toEqual([
    ['error route.missing-tls Ingress/web'],
    'Use the Secret my-shop-tls',
  ]);
});

test.each([
  ['it exists', among(['shop-tls'], secured()).outline, []],
  ['none is named', among([], secured({}, '')).outline, []],
  ['the names are not known', k.diagnose([...BACKEND, secured()]).outline, []],
  ['the load balancer has it', among([], secured({ 'alb.ingress.kubernetes.io/certificate-arn': 'a' })).outline, []],
  [
    'it is being issued',
    among([], secured({ 'cert-manager.io/issuer': 'a' })).outline,
    ['info route.missing-tls Ingress/web'],
  ],
])('no fault if %s', (_, outline, expected) => {
  expect(outline).toEqual(expected);
});

test('a listener with no certificate explains the routes that it refuses', () => {
  const conditions = [refused('Programmed', 'Invalid'), refused('ResolvedRefs', 'InvalidCertificateRef')];
  const route = httpRoute({}, refused('Accepted', 'NoReadyListeners'));
  expect(among([], gateway({ listeners: [{ conditions }] }), route).outline).toEqual([
    'error route.missing-tls Gateway/edge',
    '→ error route.not-accepted HTTPRoute/web',
  ]);
});

test('a controller’s line names the Secret, unless the entry names none', () => {
  const line = (name: string) => `ERR Error configuring TLS error="secret shop/${name} does not exist" ingress=web`;
  const { outline, findings } = explain(line('shop-tls'));
  expect([outline, findings[0]?.brief]).toEqual([['error route.missing-tls'], 'no TLS Secret shop-tls']);
  expect(explain(line('')).outline).toEqual([]);
});

test('a Secret that the controller has loaded since is not missing', () => {
  const missed = 'Error getting SSL certificate "shop/tls": local SSL certificate shop/tls was not found';
  const loaded = (name: string) => explain(missed, `"Adding secret to local store" name="shop/${name}"`).outline;
  expect([loaded('tls'), loaded('other')]).toEqual([[], ['error route.missing-tls']]);
});

test('a Certificate that is not issued explains it', () => {
  const conditions = [condition('Ready', 'False', 'Failed', 'The certificate request has failed', 900)];
  const certificate = custom('cert-manager.io/v1', 'Certificate')('shop', { secretName: 'shop-tls' }, { conditions });
  expect(among([], secured({ 'cert-manager.io/issuer': 'a' }), certificate).outline).toEqual([
    'error cert.not-issued Certificate/shop',
    '→ error route.missing-tls Ingress/web',
  ]);
});

test('Secret names are asked for last and seldom, unless one is missing', () => {
  const dying = k.pod('z', k.crashLooping(k.exited(1)));
  const needs = (names: string[]) => among(names, secured(), dying).diagnosis.needs({});
  expect(needs(['shop-tls']).filter(({ type }) => type !== 'list')).toMatchObject([
    { type: 'log' },
    { type: 'secret-names', isRoutine: true },
  ]);
  expect(needs([])).toContainEqual({ type: 'secret-names', namespace: k.NS, isRoutine: false });
});
