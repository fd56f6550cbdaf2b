import { describe, expect, test } from 'vitest';
import { http, unready } from '../../harness/rules/probes';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const refusal = (port: number) =>
  `Get "http://10.1.0.9:${port}/": dial tcp 10.1.0.9:${port}: connect: connection refused`;
const status = (code: number) => `HTTP probe failed with statuscode: ${code}`;
const ports = [{ containerPort: 8080 }];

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
      const later = said === refusal(8081) ? k.stalling('probe.wrong-port') : found;
      expect(unready(601, said, spec, { log }).outline).toEqual(later);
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
    expect(explain('web-0   0/1   Running   0   31m').outline).toEqual(['error probe.readiness-failing Pod/web-0']);
    expect(explain('web-0   0/1   Running   0   3m').findings).toEqual([]);
  });

  test('holds after its events have expired', () => {
    const pod = k.pod('a', { ...k.running(9000), ready: false }, { container });
    expect(k.diagnose([...k.stuck(), pod]).outline).toEqual(found);
  });
});
