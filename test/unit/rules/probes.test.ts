import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const http = (port: number | string, path = '/') => ({ httpGet: { port, path } });
const refusal = (port: number) =>
  `Get "http://10.1.0.9:${port}/": dial tcp 10.1.0.9:${port}: connect: connection refused`;
const status = (code: number) => `HTTP probe failed with statuscode: ${code}`;
const ports = [{ containerPort: 8080 }];

/** A container that has failed its readiness probe since it started. `before` is that of the last good revision. */
function unready(seconds: number, said: string, container: object, { log = [], before, lostAt = seconds }: any = {}) {
  const conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: k.ago(lostAt) }];
  const pod = k.pod('a', { ...k.running(seconds), ready: false }, { container, status: { conditions } });
  const event = k.event(pod, 'Unhealthy', `Readiness probe failed: ${said}`, { container: 'main', at: 1 });
  const revisions = [k.replicaSet(2, 0, container), ...(before ? [k.replicaSet(1, 1, before)] : [])];
  return k.diagnose([k.deployment(), ...revisions, pod, { ...event, firstTimestamp: k.ago(lostAt) }], {
    answers: [k.logOf('a', ...log)],
  });
}

function killed(said: string, container: object) {
  const pod = k.pod('a', k.crashLooping(k.exited(137, { ran: 30 })), { container });
  const events = [
    k.event(pod, 'Unhealthy', `Liveness probe failed: ${said}`, { container: 'main' }),
    k.event(pod, 'Killing', 'Container main failed liveness probe, will be restarted', { container: 'main' }),
  ];
  return k.diagnose([...k.stuck(), pod, ...events]);
}

describe('probe.wrong-port', () => {
  const found = k.stalling('probe.wrong-port');
  const astray = { ports, readinessProbe: http(9090) };

  test.each<[string, number, object, object]>([
    ['its log', 12, astray, { log: ['2026-03-01T10:00:00Z Listening on 0.0.0.0:8080'] }],
    ['the last revision', 12, { readinessProbe: http(9090) }, { before: { readinessProbe: http(8080) } }],
    [
      'a moved server',
      12,
      { readinessProbe: http(9090), env: [{ name: 'PORT', value: '8080' }] },
      { before: { readinessProbe: http(9090), env: [{ name: 'PORT', value: '9090' }] } },
    ],
    ['its command', 31, { readinessProbe: http(9090), args: ['--port=8080'] }, {}],
    ['its ports', 31, astray, {}],
    [
      'its ports, though it calls that port elsewhere',
      31,
      { ...astray, env: [{ name: 'CART', value: 'cart:9090' }] },
      {},
    ],
  ])('is shown by %s', (_, seconds, container, more) => {
    const { outline, first } = unready(seconds, refusal(9090), container, more);
    expect([outline, first.brief]).toEqual([found, 'readiness probe on 9090, not 8080']);
  });

  test.each<[string, number, object, object]>([
    [
      'a declared port',
      100,
      { ...astray, ports: [...ports, { containerPort: 9090 }] },
      { log: ['listening on :8080'] },
    ],
    ['a port that its arguments give', 100, { ...astray, args: ['--health-address=:9090'] }, {}],
    ['a port that only just is refused', 20, astray, {}],
    [
      'a container whose metrics are up first',
      100,
      { readinessProbe: http(9090) },
      { log: ['serving metrics on :2112'] },
    ],
  ])('is not a slow start on %s', (_, seconds, container, more) => {
    expect(unready(seconds, refusal(9090), container, more).outline).toEqual([]);
  });

  test('is silent on an undeclared port that passes now', () => {
    const pod = k.pod('a', k.running(), { container: astray });
    const event = k.event(pod, 'Unhealthy', `Readiness probe failed: ${refusal(9090)}`, { container: 'main' });
    expect(k.diagnose([...k.settled(), pod, event]).outline).toEqual([]);
  });

  test('is behind a kill on an undeclared port, and mends every probe of that port', () => {
    const { outline, first } = killed(refusal(9090), { ...astray, livenessProbe: http(9090) });
    expect(outline).toEqual(found);
    expect(first.fixes[0].command?.at(-1)?.match(/"port":8080/g)).toHaveLength(2);
    expect(killed(refusal(8080), { ports, livenessProbe: http(8080) }).outline).toEqual(
      k.stalling('probe.liveness-kills'),
    );
  });

  test('a name that no port has', () => {
    const { findings } = explain('Readiness probe errored: strconv.Atoi: parsing "web": invalid syntax');
    expect(findings.map(({ brief }) => brief)).toEqual(['readiness probe: no port named web']);
  });
});

// The lab has no gRPC or TLS server. These are the words of Go's HTTP client and of the kubelet's gRPC prober.
describe('probe.wrong-protocol', () => {
  const found = k.stalling('probe.wrong-protocol');
  const broken = 'Get "http://10.1.0.9:8080/": net/http: HTTP/1.x transport connection broken: malformed HTTP response';
  const noGrpc = 'timeout: failed to connect service "10.1.0.9:8080" within 1s: context deadline exceeded';

  test.each([
    [String.raw`${broken} "\x00\x00\x06\x04\x00"`, 'plain HTTP, not gRPC'],
    [String.raw`${broken} "\x15\x03\x01\x00\x02"`, 'plain HTTP, not HTTPS'],
    ['Get "https://10.1.0.9:8080/": http: server gave HTTP response to HTTPS client', 'HTTPS, not plain HTTP'],
  ])('%s', (said, words) => {
    const { findings } = explain(`Liveness probe failed: ${said}`);
    expect(findings.map(({ brief }) => brief)).toEqual([`liveness probe speaks ${words}`]);
    expect(unready(3, said, { readinessProbe: http(8080) }).outline).toEqual(found);
  });

  test('a 400 is one only if something says what the port speaks', () => {
    const container = { readinessProbe: http(8080) };
    const log = ['http: TLS handshake error from 10.1.0.1:4000: client sent an HTTP request to an HTTPS server'];
    expect(unready(25, status(400), container, { log }).outline).toEqual(found);
    expect(unready(25, status(400), { ...container, ports: [{ containerPort: 8080, name: 'grpc' }] }).outline).toEqual(
      found,
    );
    expect(unready(50, status(400), container).outline).toEqual(k.stalling('probe.readiness-failing'));
  });

  test('a gRPC probe that cannot connect is one only where HTTP passes', () => {
    const livenessProbe = { grpc: { port: 8080 } };
    expect(killed(noGrpc, { ports, livenessProbe, readinessProbe: http(8080) }).outline).toEqual(found);
    expect(killed(noGrpc, { ports, livenessProbe }).outline).toEqual(k.stalling('probe.liveness-kills'));
  });
});

describe('probe.readiness-failing', () => {
  const container = { ports, readinessProbe: http(8080) };
  const found = k.stalling('probe.readiness-failing');

  test.each<[string, number, string, object]>([
    ['it was ready before', 900, refusal(8080), { lostAt: 12 }],
    ['its path changed', 16, status(404), { before: { ports, readinessProbe: http(8080, '/healthz') } }],
    ['it keeps answering 500', 46, status(500), {}],
    ['two minutes have passed', 121, refusal(8080), {}],
  ])('rules out a slow start when %s', (_, seconds, said, more) => {
    expect(unready(seconds, said, container, more).outline).toEqual(found);
  });

  test.each<[string, number, string, object]>([
    ['a refusal', 100, refusal(8080), { log: ['loading the index'] }],
    ['a 503', 100, status(503), {}],
    ['a first 404', 20, status(404), {}],
    ['an error that it got past', 60, status(503), { log: ['ERROR cache is cold', 'warming up'] }],
    ['a moment’s lapse', 900, status(503), { lostAt: 3 }],
  ])('is silent on %s', (_, seconds, said, more) => {
    expect(unready(seconds, said, container, more).outline).toEqual([]);
  });

  describe('in a long first start', () => {
    const jvm = { ...container, env: [{ name: 'JAVA_TOOL_OPTIONS', value: '-Xmx1g' }] };
    const patient = { ...container, livenessProbe: { ...http(8080), initialDelaySeconds: 300 } };

    test.each<[string, number, string, object, string[]]>([
      ['a JVM', 200, refusal(8080), jvm, []],
      ['a JVM with an undeclared management port', 200, refusal(8081), { ...jvm, readinessProbe: http(8081) }, []],
      ['a log that ends in a start', 200, refusal(8080), container, ['Starting the shop']],
      ['a server that is deploying', 90, status(404), container, ['listening on :8080', 'Deploying shop.war']],
      ['a server that is warming up', 90, status(500), container, ['warming the cache: 40%']],
      ['a liveness probe that is put off', 200, refusal(8080), patient, []],
    ])('waits for %s until the deadline', (_, seconds, said, spec, log) => {
      expect(unready(seconds, said, spec, { log }).outline).toEqual([]);
      expect(unready(601, said, spec, { log }).outline).toHaveLength(2);
    });

    test.each<[string, object, string[]]>([
      ['a JVM that is up', jvm, ['Initializing the context', 'Started Shop in 12.5 seconds']],
      ['a load that has ended', container, ['loading the index', 'done']],
      ['a server that only says it starts', container, ['starting']],
    ])('does not wait for %s', (_, spec, log) => {
      expect(unready(50, status(404), spec, { log }).outline).toEqual(found);
    });

    test('lets one replica’s log speak for the others', () => {
      const objects = ['a', 'b'].flatMap((name) => {
        const pod = k.pod(name, { ...k.running(200), ready: false }, { container });
        pod.status.conditions[0].lastTransitionTime = k.ago(200);
        return [pod, k.event(pod, 'Unhealthy', `Readiness probe failed: ${refusal(8080)}`, { container: 'main' })];
      });
      const answers = [k.logOf('a', 'loading the index')];
      expect(k.diagnose([...k.stuck(), ...objects], { answers }).outline).toEqual([]);
    });

    test.each([
      [180, []],
      [10, found],
    ])('goes by a sibling that took %i s', (took, outline) => {
      const pod = k.pod('a', { ...k.running(200), ready: false }, { container });
      pod.status.conditions[0].lastTransitionTime = k.ago(200);
      const sibling = k.pod('b', k.running(100 + took), { container });
      const event = k.event(pod, 'Unhealthy', `Readiness probe failed: ${refusal(8080)}`, { container: 'main' });
      expect(k.diagnose([...k.stuck(), pod, sibling, event]).outline).toEqual(outline);
    });
  });

  test('asks for the current log, and quotes the line that says why', () => {
    const log = ['starting', '{"level":"error","msg":"licence has expired"}'];
    const { outline, first, diagnosis } = unready(31, status(503), container, { log });
    expect([outline, first.brief]).toEqual([found, 'not ready: licence has expired']);
    expect(diagnosis.needs({})).toContainEqual(expect.objectContaining({ type: 'log', previous: false }));
  });

  test('is all that a table can mean by a pod long running and not ready', () => {
    expect(explain('web-0   0/1   Running   0   31m').findings.map(({ cause }) => cause)).toEqual([
      'probe.readiness-failing',
    ]);
    expect(explain('web-0   0/1   Running   0   3m').findings).toEqual([]);
  });

  test('holds after its events have expired', () => {
    const pod = k.pod('a', { ...k.running(9000), ready: false }, { container });
    expect(k.diagnose([...k.stuck(), pod]).outline).toEqual(found);
  });
});
