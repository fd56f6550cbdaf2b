import { describe, expect, test } from 'vitest';
import { http, killed, unready } from '../../harness/rules/probes';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const refusal = (port: number) =>
  `Get "http://10.1.0.9:${port}/": dial tcp 10.1.0.9:${port}: connect: connection refused`;
const ports = [{ containerPort: 8080 }];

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

  test('is behind a kill on an undeclared port, and fixes every probe of that port', () => {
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
