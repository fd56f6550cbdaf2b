import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';

const failure = (why: string) =>
  `E0301 10:00:00.000000   9 portforward.go:413] an error occurred forwarding 8080 -> 80: error forwarding port 80 to pod 1f, uid : ${why}`;
const LOST = 'error: lost connection to pod';

test.each([
  ['nothing in the pod listens', [failure('dial tcp4 127.0.0.1:80: connect: connection refused'), LOST]],
  ['one connection was reset', [failure('read tcp4 127.0.0.1:4->127.0.0.1:80: read: connection reset by peer'), LOST]],
  ['stopped or been replaced', [failure('network namespace for sandbox "1f" is closed')]],
  ['the session was cut', [LOST]],
  ['port 80 failed', ['portforward.go:1] error creating error stream for port 8080 -> 80: Timeout occurred']],
])('%s', (why, lines) => {
  const { outline, findings } = explain(...lines);
  expect([outline, findings[0]?.summary]).toEqual([['error stream.port-forward-lost'], expect.stringContaining(why)]);
});

test('a broken pipe that the session outlives is no fault', () => {
  expect(explain(failure('write: broken pipe'), 'Handling connection for 8080').outline).toEqual([]);
});
