import { describe, expect, test } from 'vitest';
import { baselineOf, progressOf } from '../../../src/core/fixes/progress';
import type { Route, StreamRecord } from '../../../src/core/model/stream';
import * as k from '../../harness/rules/world';

let ids = 0;
/** Times in seconds. `at` is when it starts; it ends `how` at `age`. */
function stream({
  at = 0,
  asked = 80,
  age = asked,
  how = 'clean',
  headers = 0.02,
  events = [],
  ...more
}: any): StreamRecord {
  const marks = events.map((time: number) => ({ type: 'event', atMs: time * 1000 }));
  const timings = { startedAt: k.NOW + at * 1000, timeoutSeconds: asked, sentMs: 0, headersMs: headers * 1000 };
  return {
    id: `s${ids++}`,
    name: 'pods',
    protocol: 'http/1.1',
    ...timings,
    marks,
    events: marks.length,
    ending: { how, atMs: age * 1000 },
    ...more,
  };
}
const cut = (at: number, age: number, more = {}) => stream({ at, age, how: 'cut', ...more });
const passively = (...streams: StreamRecord[]) => k.diagnose([], { streams });
function probed(streams: StreamRecord[], route: Partial<Route> = {}) {
  const whole = { server: 'https://k8s.example', roundTripMs: 5, protocols: [], headers: {}, ...route };
  const probe = {
    context: 'ctx',
    namespace: 'n',
    startedAt: k.NOW,
    durationSeconds: 65,
    state: 'finished',
    route: whole,
    checks: [],
    streams,
  } as const;
  return k.diagnose([], { probes: [{ ...probe, checks: [] }] });
}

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

  test('different ages at one instant are a restart; one age at one instant could be either', () => {
    expect(passively(cut(0, 40), cut(15, 25), cut(33, 7.1)).outline).toEqual(['warning stream.backend-restart']);
    expect(passively(cut(0, 40), cut(0, 40), cut(0, 40)).outline).toEqual(['info stream.cut']);
  });

  test('what happened long ago is history', () => {
    expect(passively(cut(0, 40), cut(15, 25), stream({ at: 900 })).outline).toEqual([]);
  });

  test('a broken workload comes before a fault of the view', () => {
    const streams = [cut(0, 60), cut(60, 60), cut(120, 60)];
    const { outline } = k.diagnose([...k.stuck(), k.pod('a', k.crashLooping(k.exited(1)))], { streams });
    expect(outline).toEqual([...k.stalling('container.crash'), 'error stream.idle-timeout']);
  });
});

test('a fixed lifetime is not taken for an idle timeout when handshakes are slow', () => {
  const slow = { test: 'silent', connectMs: 0, sentMs: 900, headers: 0.92 };
  const busy = { test: 'busy', connectMs: 0, asked: 6, events: [4] };
  const streams = [cut(0, 5, slow), cut(0, 5, slow), cut(3, 5, slow), cut(8, 5, busy), cut(9, 5, busy)];
  expect(probed(streams).outline).toEqual(['error stream.max-lifetime']);
  expect(probed(streams.slice(0, 4)).first).toMatchObject({ cause: 'stream.idle-timeout', certainty: 'possible' });
});

describe('a hold', () => {
  const late = { test: 'headers', asked: 3, headers: 3 };
  test('is what arrives with the end', () => {
    expect(probed([stream(late)]).outline).toEqual(['error stream.buffered']);
  });

  test.each([
    ['a server that was slow to start the watch', { age: 6 }],
    ['a pause of our own', { lagMs: 2900 }],
  ])('is not %s', (_, more) => {
    expect(probed([stream({ ...late, ...more })]).outline).toEqual([]);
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

  test('Ingresses are read only where nginx answers', () => {
    const asked = (server: string) => behind([], cuts, server).diagnosis.needs({ namespace: 'shop' });
    expect([asked('nginx').length, asked('envoy').length]).toEqual([2, 0]);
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
