import { expect, test } from 'vitest';
import { eventRow, explain } from '../../harness/rules/text';

const pasted = (port: number) =>
  explain(
    eventRow('Unhealthy', 30, 'Readiness probe failed: dial tcp 10.1.0.4:80: connect: connection refused'),
    '$ kubectl logs till-0',
    `Now listening on: http://[::]:${port}`,
  ).outline;

test('an event and a log give both ports, without the pod’s spec', () => {
  expect(pasted(8080)).toEqual(['error probe.wrong-port']);
  expect(pasted(80)).toEqual(['error probe.readiness-failing']);
});
