import { describe, expect, test } from 'vitest';
import { testPath } from '../../../../src/app/trace/test-path';
import { pathsOfObject, pathsOfUrl } from '../../../../src/core/analysis/request-path/layout';
import { parseUrl } from '../../../../src/core/analysis/request-path/url';
import { judgePaths } from '../../../../src/core/engine/request-path';
import { isTraced } from '../../../../src/core/report/hops';
import { World } from '../../../../src/core/world/world';
import { listOf } from '../../../harness/rules/routes';
import { caller, server, service, UNREADY } from '../../../harness/rules/services';
import * as k from '../../../harness/rules/world';

const slice = (address = '10.1.0.20', more: object = {}) => ({
  ...k.object('EndpointSlice', `db-${address}`, {}, {}, { labels: { 'kubernetes.io/service-name': 'db' } }),
  endpoints: [{ addresses: [address], targetRef: { kind: 'Pod', name: 'db-r1-a', namespace: k.NS } }],
  ...more,
});
const SERVED = [service('db'), server('db'), slice()];
const worldOf = (objects: object[], policies: object[] = []) =>
  new World(k.observe([caller(k.running()), ...objects], { answers: [listOf('NetworkPolicy', policies, k.NS)] }));
const rule = (host: string | undefined, path: string, pathType: string, name: string) => ({
  host,
  http: { paths: [{ path, pathType, backend: { service: { name, port: { number: 80 } } } }] },
});

/** `wire` has what becomes of a connection to `ip:port`, or to `inside:port`. The rest is refused. */
async function trace(world: World, target: string, wire: Record<string, string>) {
  const from = world.pod({ kind: 'Pod', namespace: k.NS, name: 'a' });
  const answer = async (key: string) => ({ type: wire[key] ?? 'refused', detail: key, from: key.split(':')[0] }) as any;
  const vantage = { connect: ({ ip, port }: any) => answer(`${ip}:${port}`), dial: () => undefined };
  const outside: any = { connectInside: (_: unknown, port: number) => answer(`inside:${port}`) };
  const [kind, name] = target.split('/');
  const [path] = name
    ? pathsOfObject(world, { kind, namespace: k.NS, name })
    : pathsOfUrl(world, parseUrl(target), k.NS);
  const results = await testPath({ vantage, outside, caller: from, redact: String, now: k.NOW }, path, path.targets);
  const { hops, findings } = judgePaths(world, [{ path, results }], from);
  return (
    findings.map(({ cause, certainty }) => `${cause} ${certainty}`).join() || (isTraced(hops) ? 'clear' : 'not known')
  );
}

describe('a URL', () => {
  const world = worldOf([
    ...SERVED,
    k.object(
      'Ingress',
      'web',
      {
        rules: [
          rule('shop.test', '/', 'Prefix', 'home'),
          rule('shop.test', '/cart', 'Prefix', 'cart'),
          rule('shop.test', '/cart/pay', 'Exact', 'pay'),
          rule('shop.test', '/api(/|$)(.*)', 'ImplementationSpecific', 'api'),
          rule('*.test', '/cart/more', 'Prefix', 'any'),
          rule(undefined, '/', 'Prefix', 'rest'),
        ],
      },
      {},
    ),
    k.object(
      'HTTPRoute',
      'edge',
      {
        hostnames: ['a.example', 'b.example'],
        rules: [
          { matches: [{ headers: [{ name: 'beta', value: '1' }] }], backendRefs: [{ name: 'beta', port: 80 }] },
          {
            backendRefs: [
              { name: 'blue', port: 80 },
              { name: 'green', port: 80 },
            ],
          },
        ],
      },
      {},
    ),
  ]);
  test.for([
    ['https://SHOP.test/cart/more?x=1', 'cart:80'],
    ['shop.test/cartoon', 'home:80'],
    ['shop.test/cart/pay', 'pay:80'],
    ['shop.test/api/v1', 'api:80'],
    ['other.test/cart/more', 'any:80'],
    ['b.example', 'blue:80,green:80'],
    ['elsewhere.example.org', 'rest:80'],
    ['db.prod.svc.cluster.local:5432', 'db:5432'],
    ['tcp://10.96.5.5:5432', 'db:5432'],
    ['10.1.0.20:9', 'db-r1-a:9'],
  ])('%s leads to %s', ([url, names]) => {
    expect(
      pathsOfUrl(world, parseUrl(url), k.NS)
        .map(({ name }) => name)
        .join(),
    ).toBe(names);
  });

  test('that no object gives is not traced, and one that is none is refused', () => {
    expect(() => pathsOfUrl(worldOf(SERVED), parseUrl('http://192.0.2.99/'), k.NS)).toThrow('No route, Service or pod');
    expect(() => parseUrl('file:///tmp/a')).toThrow('Expected KIND/NAME, or a URL');
  });
});

const OPEN = { '10.96.5.5:5432': 'ok', '10.1.0.20:5432': 'ok' };
const DENY = k.object('NetworkPolicy', 'deny', { podSelector: {} }, {});
const meshed = () => {
  const pod = server('db');
  pod.spec.containers.push({ name: 'istio-proxy', image: 'proxy' });
  return pod;
};
const headless = service('db', { clusterIP: 'None', ports: [{ port: 80, targetPort: 5432 }] });
const route = k.object('Ingress', 'web', { rules: [rule('shop.test', '/', 'Prefix', 'db')] }, {});
const byHand = slice('192.0.2.4', { endpoints: [{ addresses: ['192.0.2.4'] }], ports: [{ port: 15_432 }] });
const probedOnly = server('db', { container: { readinessProbe: { httpGet: { port: 8081 } } } });

test.for<[string, object[], Record<string, string>, string, string?, object[]?]>([
  ['a healthy path', SERVED, OPEN, 'clear'],
  [
    'a Service that alone does not answer',
    SERVED,
    { ...OPEN, '10.96.5.5:5432': 'dropped' },
    'network.service-proxy-down likely',
  ],
  ['a test that could not be made', SERVED, { '10.96.5.5:5432': 'unknown', '10.1.0.20:5432': 'unknown' }, 'not known'],
  ['a policy that rejects', SERVED, { 'inside:5432': 'ok' }, 'network.policy-blocks likely', 'Service/db', [DENY]],
  ['a closed port beside a policy', SERVED, {}, 'service.bad-endpoint confirmed', 'Service/db', [DENY]],
  [
    'a sidecar that takes every connection',
    [service('db'), meshed(), slice()],
    { ...OPEN, 'inside:5432': 'ok' },
    'not known',
  ],
  ['a closed port behind a sidecar', [service('db'), meshed(), slice()], OPEN, 'service.bad-endpoint confirmed'],
  ['a route to a headless Service', [headless, server('db'), slice(), route], OPEN, 'clear', 'Ingress/web'],
  [
    'a headless Service by its name',
    [headless, server('db'), slice()],
    OPEN,
    'service.port-mismatch confirmed',
    'db:80',
  ],
  [
    'endpoints that are kept by hand',
    [service('db', { selector: {} }), byHand],
    { ...OPEN, '192.0.2.4:15432': 'ok' },
    'clear',
  ],
  ['two address families', [...SERVED, slice('fd00::14')], OPEN, 'clear'],
  [
    'a port that only a probe shows',
    [service('db'), probedOnly, slice()],
    { '10.1.0.20:8081': 'ok' },
    'service.port-mismatch possible',
  ],
  [
    'ready pods that are in no slice',
    [service('db'), server('db')],
    { '10.1.0.20:5432': 'ok' },
    'service.no-endpoints confirmed',
  ],
  [
    'a loopback bind that keeps a pod unready',
    [service('db'), server('db', { state: UNREADY })],
    { 'inside:5432': 'ok' },
    'container.listens-on-loopback confirmed',
  ],
  [
    'a selector with a slip',
    [service('db', { selector: { app: 'DB' } }), server('db')],
    {},
    'service.selector-mismatch confirmed',
  ],
  ['a port that the Service lacks', SERVED, OPEN, 'service.port-mismatch confirmed', 'db:80'],
  ['a route with no backend', [route], {}, 'route.bad-backend confirmed', 'Ingress/web'],
])('%s', async ([, objects, wire, verdict, target = 'Service/db', policies]) => {
  expect(await trace(worldOf(objects, policies), target, wire)).toBe(verdict);
});

test('a program that takes the connection and never answers is no all-clear', () => {
  const hop = { path: 'db:80', name: 'db', detail: '', testedFrom: 'pod a' };
  const connected = { ...hop, type: 'container', state: 'ok' } as const;
  expect(isTraced([connected, { ...hop, type: 'readiness', state: 'untested', testedFrom: null }])).toBe(true);
  expect(isTraced([connected, { ...hop, type: 'readiness', state: 'untested' }])).toBe(false);
});
