import { expect, test } from 'vitest';
import { isSample } from '../../../src/core/evidence/logs';
import { checkedLines } from '../../../src/core/report/checked';
import { aged, DAY, diagnoseConfig, ENV_FROM, patched } from '../../harness/rules/config';
import { access, readyPod, repeated, sampleOf } from '../../harness/rules/samples';
import * as k from '../../harness/rules/world';

const ERROR = 'error container.new-errors Deployment/api';
const WARNING = 'warning container.new-errors Deployment/api';
const INFO = 'info container.new-errors Deployment/api';
const TARGET = { target: { kind: 'Deployment', namespace: k.NS, name: 'api' } };
const info = (index: number) => `INFO handled order ${index}`;
const failed = (index: number) => `ERROR order ${index}: tax table is empty`;
const everyNth = (nth: number, count: number, line = failed) =>
  repeated(count, (index) => (index % nth === 0 ? line(index) : info(index)));

const logging = (lines: string[], { age = 3600, pod = {}, others = [], ...timing }: any = {}) =>
  k.diagnose([...k.settled(), readyPod('a', age, pod), ...others], { answers: [sampleOf('a', lines, timing)] });

test.for<[string, string[], string[], object?]>([
  ['each request fails', repeated(20, () => access(500)), [ERROR]],
  [
    'probes pass meanwhile',
    repeated(8, () => [access(503), ...repeated(6, () => access(200, '/', 'kube-probe/1.34'))]),
    [ERROR],
  ],
  ['a third of requests fail', repeated(60, (index) => access(index % 3 ? 200 : 502)), [WARNING]],
  ['requests began to fail', [...repeated(300, () => access(200)), ...repeated(12, () => access(500))], [ERROR]],
  [
    'a burst of requests failed, and none came since',
    repeated(20, () => access(500)),
    [ERROR],
    { every: 0.01, endedAgo: 90 },
  ],
  ['pino logs only errors', repeated(30, (index) => `{"level":50,"reqId":"r${index}","msg":"no tax table"}`), [INFO]],
  ['an error began', [...repeated(200, info), ...everyNth(5, 60)], [WARNING]],
  ['a steady error', everyNth(5, 300), []],
  ['steady 5xx', repeated(400, (index) => access(index % 20 ? 200 : 500)), []],
  ['4xx, logged as errors', repeated(40, () => 'level=error method=GET path=/x status=404'), []],
  ['an error beside each request that succeeds', repeated(40, (index) => [failed(index), access(200)]), []],
  ['errors that ended', [...repeated(40, () => access(500)), ...repeated(10, () => access(200))], []],
  [
    'errors that ended, with few requests since',
    [...repeated(8, () => access(502)), ...repeated(3, () => access(200))],
    [],
    { endedAgo: 240 },
  ],
  ['a worker’s steady error', repeated(100, () => 'ERROR rates are stale, using cache'), [INFO], { every: 4 }],
  ['a flood that began', [...repeated(200, info), ...repeated(60, failed)], [ERROR]],
  ['errors of long ago', repeated(40, failed), [], { endedAgo: 600 }],
  [
    'retries at start-up',
    [...repeated(30, () => 'ERROR dial tcp 10.2.0.9:5432: connect: connection refused'), 'INFO up'],
    [],
    { age: 45, endedAgo: 12 },
  ],
  ['a periodic task of a quiet program', repeated(40, failed), [], { every: 15 }],
  ['traces that cannot be sent', repeated(40, () => 'ERROR export to otel-collector:4317: connection refused'), []],
  [
    'a steady error that a rule knows',
    everyNth(6, 300, () => 'ERROR pods is forbidden: User "ada" cannot list resource "pods" in API group ""'),
    [],
  ],
  [
    'errors with a name in each',
    repeated(52, (index) => `ERROR no basket of ${'xyz'.repeat(1 + (index % 26))}`),
    [INFO],
  ],
  [
    'requests that fail in words',
    repeated(20, (index) => [info(index), 'INFO loading', 'ERROR request failed: no tax']),
    [ERROR],
  ],
  [
    'a call that fails now and then, and alone has a status',
    everyNth(20, 300, () => 'ERROR method=GET path=/rates status=503'),
    [],
  ],
  [
    'nginx’s errors for 404',
    repeated(40, () => ['[error] 29#29: *1 open() "/srv/x" failed (2: No such file or directory)', access(404)]),
    [],
  ],
  ['port checks', repeated(60, () => 'http: TLS handshake error from 10.1.0.4:5121: EOF'), []],
  ['an empty log', [], []],
])('%s', ([, lines, outline, options]) => {
  expect(logging(lines, options).outline).toEqual(outline);
});

test('gives the rates, and the deepest line of the trace that comes with each 5xx', () => {
  const trace =
    'ERROR Exception on /pay\nTraceback (most recent call last):\n  File "a.py", line 3\n    rate[code]\nKeyError: \'EURO\'';
  const { first, evidence } = logging(repeated(30, () => [trace, access(500)]));
  expect(first.summary).toBe("Container main is Ready but answers 100% of its requests with 5xx: KeyError: 'EURO'");
  expect(evidence).toContain('30 of 30 requests got 5xx, 30 a minute');
});

test.for([
  [
    'http: panic serving 10.1.0.4:5121: nil map\ngoroutine 7 [running]:\npanic({0x6b, 0x7c})\n\t/src/main.go:14',
    'nil map',
  ],
  ['FATAL -- : [ab1]\n[ab1] NoMethodError (undefined method total)', 'NoMethodError (undefined method total)'],
  [
    'fail: Kestrel[13]\n      Unhandled.\n      System.NullReferenceException: no cart\n         at Cart.Get()',
    'no cart',
  ],
])('quotes the reason in %j', ([trace, reason]) => {
  expect(logging(repeated(30, () => trace)).first.summary.slice(-reason.length)).toBe(reason);
});

function rollingOut(before: string[], after: string[]) {
  const env = (value: string) => ({ env: [{ name: 'TAX_TABLE', value }] });
  const objects = [
    k.deployment({ replicas: 2, readyReplicas: 2, availableReplicas: 2 }),
    k.replicaSet(1, 1, env('v1')),
    k.replicaSet(2, 1, env('v2')),
    readyPod('old', 9000, { revision: 1 }),
    readyPod('new', 100),
  ];
  return k.diagnose(objects, { answers: [sampleOf('old', before), sampleOf('new', after)] });
}

test('an error that the older revision lacks is new, and the change is named', () => {
  const { outline, first } = rollingOut(repeated(200, info), everyNth(8, 90));
  expect(outline).toEqual([WARNING]);
  expect(first.pods.map(({ name }) => name)).toEqual(['new']);
  expect(first.summary).toContain('since TAX_TABLE changed');
  expect(first.fixes[0].title).toBe('Roll back to revision 1');
});

test('an error that the older revision has too, or had no chance to log, is not new', () => {
  expect(rollingOut(everyNth(10, 200), everyNth(8, 90)).outline).toEqual([]);
  expect(rollingOut(repeated(6, info), everyNth(8, 90)).outline).toEqual([]);
});

test('offers no rollback to a revision that fails too', () => {
  const lines = repeated(50, () => access(500));
  const { outline, first } = rollingOut(lines, lines);
  expect([outline, first.fixes.map(({ title }) => title)]).toEqual([[ERROR], ['Fix what the error names']]);
});

test.for([
  ['container.dependency-unreachable', 'WARN dial tcp 192.0.2.7:5432: connect: connection refused'],
  ['container.dependency-rejected', 'ERROR pq: password authentication failed for user "till"'],
  [
    'network.dns',
    'ERROR dial tcp: lookup pay.example.com on 10.96.0.10:53: read udp 10.1.0.9:4->10.96.0.10:53: i/o timeout',
  ],
  [
    'api.forbidden',
    'ERROR pods is forbidden: User "system:serviceaccount:prod:api" cannot list resource "pods" in API group "" in the namespace "prod"',
  ],
  ['volume.full', 'ERROR could not save the order: no space left on device'],
])('leads to %s', ([cause, line]) => {
  expect(logging(repeated(30, () => [line, access(500)])).outline).toEqual([
    `error ${cause} Deployment/api`,
    `→ ${ERROR}`,
  ]);
});

test('a config edit before the pod’s start explains it', async () => {
  const objects = [...k.settled().map((each) => aged(each, DAY)), readyPod('a', 80, { container: ENV_FROM })];
  const answers = [
    sampleOf(
      'a',
      repeated(30, () => ['ERROR no rates for "EURO"', access(500)]),
    ),
  ];
  const { outline, first } = await diagnoseConfig(objects, [patched('CURRENCY', 'EURO')], '', { answers });
  expect(outline).toEqual(['error config.changed Deployment/api', `→ ${ERROR}`]);
  expect(first.brief).toContain('CURRENCY in ConfigMap settings');
});

test('does not blame a background error for requests that began to fail', () => {
  const refused = 'ERROR dial tcp 192.0.2.7:6379: connect: connection refused';
  const lines = repeated(200, (index) => [refused, access(index < 170 ? 200 : 500)]);
  expect(logging(lines).outline).toEqual([ERROR]);
});

test('samples a few pods of a target or a small namespace, and none of the cluster', () => {
  const sampled = (objects: object[], scope: object) =>
    k
      .diagnose(objects)
      .diagnosis.needs(scope)
      .flatMap((need) => (isSample(need) ? need.pod.name : []));
  const pods = [...['a', 'b', 'c', 'd'].map((name) => readyPod(name)), readyPod('old', 9000, { revision: 1 })];
  const bare = (count: number) =>
    Array.from({ length: count }, (_, index) => readyPod(`p${index}`, 60, { meta: { ownerReferences: [] } }));
  expect(sampled([...k.settled(), ...pods], TARGET)).toEqual(['a', 'b', 'c', 'old']);
  expect(sampled([...k.settled(), ...pods], {})).toEqual([]);
  expect(sampled(bare(10), { namespace: k.NS })).toHaveLength(10);
  expect(sampled(bare(11), { namespace: k.NS })).toEqual([]);
});

test('an all-clear says whether logs were sampled', () => {
  const { world } = logging(repeated(9, info), { others: [readyPod('b')] }).diagnosis;
  expect(checkedLines(world, TARGET).join('\n')).toMatch(
    /Sampled: the logs of 1 of 2 ready pods, 9 lines.*\nNot checked: (?!the logs)/,
  );
  expect(checkedLines(world, {}).join('\n')).toContain('Not checked: the logs of ready pods (diagnose one workload');
});

test('a sidecar’s outbound calls are no requests that the pod answers, but a gateway’s are', () => {
  const proxied = (status: number, cluster: string) =>
    `[2026-03-01T11:59:00.000Z] "POST /api/v2 HTTP/1.1" ${status} - via_upstream - "-" 0 19 0 - "-" ${cluster} - default`;
  const lines = (inbound: number) =>
    repeated(30, () => [
      proxied(503, 'outbound|9411||zipkin.mesh'),
      ...repeated(2, () => proxied(inbound, 'inbound|80||')),
    ]);
  const pod = { spec: { containers: ['main', 'app'].map((name) => ({ name, image: 'corp/api:7' })) } };
  expect(logging(lines(200), { pod }).outline).toEqual([]);
  expect(logging(lines(503), { pod }).outline).toEqual([ERROR]);
  expect(logging(repeated(30, () => proxied(503, 'outbound|80||shop.prod'))).outline).toEqual([ERROR]);
});

test('a gRPC server error is a failed request', () => {
  const calls = (code: string, service = 'shop.Cart') =>
    repeated(30, () => `{"level":"info","grpc.service":"${service}","grpc.method":"Get","grpc.code":"${code}"}`);
  const { outline, first } = logging([...calls('Internal'), ...calls('OK', 'grpc.health.v1.Health')].slice(0, 40));
  expect(outline).toEqual([ERROR]);
  expect(first.summary).toContain('answers 100% of its requests with a gRPC error: Get Internal');
  expect(logging([...calls('OK'), ...calls('NotFound')]).outline).toEqual([]);
});
