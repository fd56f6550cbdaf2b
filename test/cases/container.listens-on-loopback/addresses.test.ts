import { expect, test } from 'vitest';
import { ingress } from '../../harness/rules/routes';
import { CRASHING, server, service } from '../../harness/rules/services';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const REFUSED = 'Readiness probe failed: dial tcp 10.1.0.9:8000: connect: connection refused';

function probed(log: string[], state: object = { ...k.running(), ready: false }) {
  const pod = k.pod('a', state, { container: { readinessProbe: { tcpSocket: { port: 8000 } } } });
  const failure = k.event(pod, 'Unhealthy', REFUSED, { container: 'main' });
  return k.diagnose([...k.stuck(), pod, failure], { answers: [k.logOf('a', ...log)] }).outline;
}

test('a probe is refused on the port that the log puts on loopback', () => {
  expect(probed(['INFO: Uvicorn running on http://127.0.0.1:8000'])).toEqual(
    k.stalling('container.listens-on-loopback'),
  );
});

test.each([
  ['another port', ['admin listening on 127.0.0.1:9000']],
  ['every address too', [' * Running on http://127.0.0.1:8000', ' * Running on http://10.1.0.9:8000']],
  ['nothing', []],
])('not if the log names %s', (_, log) => {
  expect(probed(log).join()).not.toContain('loopback');
});

test('a server that has crashed is refused wherever it listened', () => {
  expect(probed(['Listening on localhost:8000', 'panic: no tenant'], CRASHING)).toEqual(k.stalling('container.crash'));
});

test('a ready pod behind a route binds loopback', () => {
  const behind = (address: string) =>
    k.diagnose([service('db'), ingress(), server('db', { container: { command: ['db', '--bind', address] } })]).outline;
  expect(behind('127.0.0.1:5432')).toEqual(['error container.listens-on-loopback Deployment/db']);
  expect([behind('0.0.0.0:5432'), behind('127.0.0.1:9000')]).toEqual([[], []]);
});

test('two pasted lines show it, and the server’s alone does not', () => {
  const line = 'Now listening on: http://localhost:8000';
  expect(explain(REFUSED, line).outline).toEqual(['error container.listens-on-loopback']);
  expect(explain(line).outline).toEqual([]);
});

test('an admin listener in a log that names no pod is not blamed', () => {
  expect(explain(REFUSED, 'pprof listening on 127.0.0.1:8000').outline).toEqual(explain(REFUSED).outline);
});

test('a proxy that calls localhost can reach a loopback listener', () => {
  const refused =
    'connect() failed (111: Connection refused) while connecting to upstream, upstream: "http://localhost:8000/"';
  expect(explain(refused, 'Listening on 127.0.0.1:8000').outline).toEqual(explain(refused).outline);
});
