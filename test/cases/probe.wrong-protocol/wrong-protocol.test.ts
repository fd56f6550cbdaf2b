import { describe, expect, test } from 'vitest';
import { http, killed, unready } from '../../harness/rules/probes';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const status = (code: number) => `HTTP probe failed with statuscode: ${code}`;
const ports = [{ containerPort: 8080 }];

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
