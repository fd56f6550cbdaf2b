import { describe, expect, test } from 'vitest';
import { baselineOf, progressOf } from '../../../src/core/fixes/progress';
import type { Route, StreamRecord } from '../../../src/core/model/stream';
import { clock, cutAt, trace, verdict, watches } from '../../harness/rules/stream-logs';
import { cut, probed, stream } from '../../harness/rules/streams';
import { explain, testWordings } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

testWordings('warning stream.idle-timeout', {
  nginx: [
    '2024/04/12 08:00:00 [error] 7#7: *4 upstream timed out (110: Connection timed out) while reading upstream, request: "GET /api/v1/pods?timeoutSeconds=476&watch=true HTTP/2.0"',
  ],
  HAProxy: [
    'haproxy[9]: 10.1.0.4:41822 [12/Apr/2024:08:00:00.120] kube-api kube-api/cp1 1/0/50004 4210 cD 9/9/8/3/0 0/0',
  ],
  Envoy: ['[2024-04-12T08:00:00.120Z] "GET /api/v1/pods?watch=true HTTP/2" 200 SI 0 0 300002 4 "-" "kubectl"'],
});

describe('the times of cuts', () => {
  test('a steady interval is a timeout, and names the products that default to it', () => {
    const lines = [0, 60.2, 120.3, 180.9].map(cutAt);
    expect(verdict(...lines)).toEqual(['warning stream.idle-timeout likely 60']);
    expect(explain(...lines).findings[0].evidence.at(-1)?.text).toContain('60 s is the default of nginx');
  });

  test.each([
    ['bursts on a shared connection', [0, 0.01, 0.02, 90, 90.01, 90.02, 180, 180.01, 180.02], 'idle-timeout likely 90'],
    ['connections out of phase', [0, 10, 17, 30, 40, 47, 60, 70, 77], 'idle-timeout likely 30'],
    ['one interval that is a default', [0, 300.4], 'idle-timeout possible 300'],
    ['one interval that is not', [0, 137], 'cut confirmed'],
    ['no pattern', [0, 41, 230, 301, 777, 1310], 'cut confirmed'],
    ['two at one instant', [0, 0.01], 'cut confirmed'],
    ['many at one instant', [0, 0.001, 0.002, 0.2], 'backend-restart possible'],
  ])('%s', (_, times, expected) => {
    expect(verdict(...times.map(cutAt))).toEqual([`warning stream.${expected}`]);
  });

  test('stack traces take their times from the lines that head them', () => {
    const failure = (seconds: number) => [
      `[2024-04-12 ${clock(seconds)}] ERROR - Unknown error in KubernetesJobWatcher. Failing`,
      'Traceback (most recent call last):',
      '  File "/venv/urllib3/response.py", line 605, in _update_chunk_length',
      'http.client.IncompleteRead: IncompleteRead(0 bytes read)',
      "urllib3.exceptions.ProtocolError: ('Connection broken: IncompleteRead(0 bytes read)')",
    ];
    expect(verdict(...[0, 241, 482].flatMap(failure))).toEqual(['error stream.idle-timeout likely 240']);
    expect(verdict(...failure(0))).toEqual(['error stream.cut confirmed']);
  });
});

describe('a kubectl trace', () => {
  test('watches that end at their own timeoutSeconds are healthy', () => {
    expect(verdict(...watches(60, 0, 60))).toEqual([]);
  });
});

describe('time', () => {
  test.each([
    'kubectl logs -f till  0.11s user 0.04s system 0% cpu 1:00.61 total',
    '0.11user 0.04system 1:00.61elapsed 0%CPU (0avgtext+0avgdata 48120maxresident)k',
  ])('%s', (timing) => {
    const lines = ['$ time kubectl logs -f till', 'error: unexpected EOF', timing];
    expect(verdict(...lines)).toEqual(['error stream.idle-timeout possible 60']);
  });

  test.each([
    ['kubectl logs -f till', ['error: unexpected EOF'], '1m0.61s', ['error stream.idle-timeout possible 60']],
    ['kubectl logs -f till', ['error: unexpected EOF'], '2m17.0s', ['error stream.cut confirmed 137']],
    ['kubectl get pods -w', [], '5m0.4s', ['warning stream.idle-timeout possible 300']],
    ['kubectl get pods -w --request-timeout=60s', [], '1m0.4s', []],
    ['kubectl exec till -- sleep 60', [], '1m0.4s', []],
    [
      'kubectl rollout status deploy/till',
      ['deployment "till" successfully rolled out'],
      '0m30.4s',
      ['warning stream.http2-stall possible 30'],
    ],
    ['kubectl rollout status deploy/till', ['deployment "till" successfully rolled out'], '0m0.4s', []],
  ])('%s, %j, %s', (command, output, real, expected) => {
    expect(verdict(`$ time ${command}`, ...output, `real\t${real}`)).toEqual(expected);
  });
});

describe('curl', () => {
  test.each([
    ['watch=true at 60 s', trace('watch=true', 60), 'idle-timeout possible 60'],
    [
      'a bare watch on a recent server',
      trace('watch', 60, { header: '< X-Kubernetes-Pf-Flowschema-Uid: 1' }),
      'idle-timeout possible 60',
    ],
    ['a bare watch at another age', trace('watch', 22), 'cut confirmed 22'],
    [
      'two busy watches at one age',
      [1, 2].flatMap(() => trace('watch=true', 22, { isBusy: true })),
      'max-lifetime likely 22',
    ],
    ['two quiet ones', [1, 2].flatMap(() => trace('watch=true', 22)), 'idle-timeout likely 22'],
  ])('%s', (_, lines, expected) => {
    expect(verdict(...lines)).toEqual([`warning stream.${expected}`]);
  });
});

const passively = (...streams: StreamRecord[]) => k.diagnose([], { streams });

describe('the explorer’s own watches', () => {
  test('three cuts at 60 s are a finding, and two are not', () => {
    const { outline, first, evidence } = passively(cut(0, 60), cut(60, 60.1), cut(120, 59.9));
    expect([outline, first.measured, first.certainty]).toEqual([
      ['error stream.idle-timeout'],
      { seconds: 60 },
      'likely',
    ]);
    expect(evidence?.at(-1)).toMatch(/^60 s is the default of nginx/);
    expect(passively(cut(0, 60), cut(60, 60)).outline).toEqual([]);
  });

  test('a later watch that outlives the limit ends the finding, though an older one was cut meanwhile', () => {
    const cuts = [cut(0, 60), cut(60, 60), cut(120, 60)];
    expect(passively(...cuts, stream({ at: 150 })).outline).toEqual([]);
    expect(passively(...cuts, stream({ at: 100 })).outline).toEqual(['error stream.idle-timeout']);
  });

  test('a clean end proves nothing, and an end on time is no cut', () => {
    const ending = (asked: number) => [0, 70, 140].map((at) => stream({ at, asked, age: 60 }));
    expect(passively(...ending(80)).outline).toEqual(['error stream.idle-timeout']);
    expect(passively(...ending(60)).outline).toEqual([]);
  });

  test('watches that fell quiet together and were cut together are no restart', () => {
    const together = [cut(0, 70, { events: [10] }), cut(5, 65, { events: [5] })];
    const { outline, first } = passively(...together, cut(100, 60));
    expect([outline, first.certainty]).toEqual([['error stream.idle-timeout'], 'confirmed']);
    expect(passively(...together).outline).toEqual([]);
  });
});

test.each<[string, Partial<Route>, string[]]>([
  ['nginx', { headers: { server: 'nginx/1.27' } }, ['In nginx']],
  ['Envoy', { headers: { server: 'istio-envoy' } }, ['In Envoy']],
  [
    'Rancher behind ingress-nginx',
    { server: 'https://r.example/k8s/clusters/c-1', h2Settings: '128/65536/16777215' },
    ['In ingress-nginx', 'In Rancher'],
  ],
  ['an AWS load balancer', { server: 'https://a.elb.eu-west-1.amazonaws.com' }, ['In a cloud load balancer']],
  [
    'nothing',
    { certificate: { subject: 'kube-apiserver', issuer: 'kubernetes', expires: '' } },
    ['If it is HAProxy', 'If it is a cloud load balancer'],
  ],
])('with %s in front, the remedies are for that', (_, route, places) => {
  const { first } = probed([cut(0, 60), cut(2, 60)], route);
  expect(first.fixes.map(({ title }) => title.split(':')[0])).toEqual([...places, 'On the client']);
  expect(first.fixes.every(({ settings }) => settings)).toBe(true);
});

describe('an idle timeout behind an Ingress', () => {
  const NGINX = 'nginx.ingress.kubernetes.io/';
  const cuts = [cut(0, 60), cut(20, 60), cut(40, 60)];
  const ingress = (
    name: string,
    { host = 'k8s.example', path = '/', annotations = {}, ingressClassName = 'public' } = {},
  ) => ({
    kind: 'Ingress',
    metadata: { name, namespace: 'edge', annotations },
    spec: { ingressClassName, rules: [{ host, http: { paths: [{ path, pathType: 'Prefix' }] } }] },
  });
  const classOf = (controller: string) => ({
    kind: 'IngressClass',
    metadata: { name: 'public' },
    spec: { controller },
  });
  const community = classOf('k8s.io/ingress-nginx');
  function behind(objects: object[], streams = cuts, server = 'nginx') {
    const { probes } = probed([], { headers: { server } }).diagnosis.world.observations;
    return k.diagnose(objects, { probes, streams });
  }
  const raised = (name: string, prefix = NGINX, hour = '3600') =>
    `-n edge annotate ingress/${name} --overwrite ${prefix}proxy-read-timeout=${hour} ${prefix}proxy-send-timeout=${hour}`;

  test.each<[string, object[], string | undefined]>([
    ['is raised for ingress-nginx', [community, ingress('api')], raised('api')],
    [
      'and for F5’s controller',
      [classOf('nginx.org/ingress-controller'), ingress('api')],
      raised('api', 'nginx.org/', '3600s'),
    ],
    [
      'by its annotations, where it has no class',
      [ingress('api', { annotations: { [`${NGINX}backend-protocol`]: 'HTTPS' } })],
      raised('api'),
    ],
    [
      'by the longest path',
      [community, ingress('site'), ingress('api', { path: '/api' }), ingress('ap', { path: '/ap' })],
      raised('api'),
    ],
    [
      'by the exact host',
      [community, ingress('any', { host: '*.example', path: '/api' }), ingress('api')],
      raised('api'),
    ],
    ['not for another host', [community, ingress('api', { host: 'shop.example' })], undefined],
    ['not for an unknown controller', [classOf('traefik.io/ingress-controller'), ingress('api')], undefined],
    ['not if two could be it', [community, ingress('a'), ingress('b')], undefined],
    [
      'not if it passes TLS through',
      [community, ingress('api', { annotations: { [`${NGINX}ssl-passthrough`]: 'true' } })],
      undefined,
    ],
    [
      'not if its timeout is longer than the cut',
      [community, ingress('api', { annotations: { [`${NGINX}proxy-read-timeout`]: '600' } })],
      undefined,
    ],
  ])('%s', (_, objects, command) => {
    expect(behind(objects).first.fixes[0].command?.slice(3).join(' ')).toBe(command);
  });

  test('IngressClasses are read only where nginx answers', () => {
    const asked = (server: string) =>
      behind([], cuts, server)
        .diagnosis.needs({ namespace: 'shop' })
        .filter(({ type }) => type === 'list');
    expect([asked('nginx'), asked('envoy')]).toEqual([[{ type: 'list', kind: 'IngressClass' }], []]);
  });

  test.each<[string, StreamRecord[], string]>([
    ['nothing', [], 'applied'],
    ['a stream that began before it', [stream({ at: 105 })], 'applied'],
    ['a stream that was never quiet for long', [stream({ at: 120, events: [40] })], 'applied'],
    ['a stream that ended before the old limit', [stream({ at: 120, asked: 50 })], 'applied'],
    ['a stream that is open, and may be dead', [stream({ at: 120, ending: undefined })], 'applied'],
    ['a quiet stream that lived', [stream({ at: 120, events: [78] })], 'recovered'],
    ['cuts of streams that began before it', [cut(60, 60), cut(80, 60), cut(100, 60)], 'applied'],
    ['cuts of new streams', [cut(120, 60), cut(140, 60), cut(160, 60)], 'failed'],
    ['cuts at a longer limit', [cut(120, 75), cut(140, 75), cut(160, 75)], 'failed'],
  ])('after the change, %s', (_, later, state) => {
    const { diagnosis, findings, first: finding } = behind([]);
    const baseline = baselineOf(diagnosis.world, findings, { finding, appliedAt: k.NOW + 110_000, rolled: [] });
    const now = behind([], [...cuts, ...later]);
    expect(progressOf(now.diagnosis.world, now.findings, baseline).state).toBe(state);
  });

  test('is history once a later stream has been quiet for longer', () => {
    expect(behind([], [...cuts, stream({ at: 120 })]).outline).toEqual([]);
    expect(behind([], [...cuts, stream({ at: 120, protocol: 'h2' })]).outline).toEqual(['error stream.idle-timeout']);
  });
});
