import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';

const nginx = (words: string, path = '/pay') =>
  `2026/03/01 10:00:00 [error] 7#7: *4 ${words}, client: 10.1.0.4, server: shop.test, request: "GET ${path} HTTP/1.1", upstream: "http://10.1.0.9:8080${path}"`;
const haproxy = (end: string) =>
  `10.1.0.4:41822 [01/Mar/2026:10:00:00.120] web till/a 0/0/-1/-1/3 ${end} 1/1/0/0/3 0/0 "GET / HTTP/1.1"`;
const access = (status: number) =>
  `10.1.0.4 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" ${status} 150 "-" "curl" 80 0.001 [shop-till-80] [] 10.1.0.9:80`;
const HEADER = 'while reading response header from upstream';
const ENVOY = 'upstream connect error or disconnect/reset before headers. reset reason:';

test.each([
  ['exceed its buffer', nginx(`upstream sent too big header ${HEADER}`)],
  ['does not take', nginx('connect() failed (111: Connection refused) while connecting to upstream')],
  ['cannot reach', nginx('upstream timed out (110: Connection timed out) while connecting to upstream')],
  ['not answer in time', nginx(`upstream timed out (110: Connection timed out) ${HEADER}`)],
  ['closes the connection', nginx(`upstream prematurely closed connection ${HEADER}`)],
  ['different protocols', nginx(`upstream sent no valid HTTP/1.0 header ${HEADER}`)],
  ['closes the connection', `${ENVOY} connection termination`],
  ['limit on connections', `${ENVOY} overflow`],
  ['does not take', 'DBG 502 Bad Gateway error="dial tcp 10.1.0.9:80: connect: connection refused"'],
  ['does not take', haproxy('503 217 - - SC--')],
  ['not answer in time', haproxy('504 198 - - sH--')],
  ['health check', 'statusDetails: "failed_to_pick_backend"'],
])('%s: %s', (meaning, line) => {
  const { findings } = explain(line);
  expect(findings.map(({ cause, brief }) => [cause, brief])).toEqual([
    ['route.upstream-error', expect.stringContaining(meaning)],
  ]);
});

test('a status with no reason is a warning, unless it is the odd one in a long log', () => {
  expect(explain(access(502)).outline).toEqual(['warning route.upstream-error']);
  expect(explain(access(502), ...Array<string>(40).fill(access(200))).outline).toEqual([]);
});

test.each([
  nginx('an upstream response is buffered to a temporary file /tmp/1 while reading upstream'),
  nginx(`upstream prematurely closed connection ${HEADER}`, '/api/v1/pods?watch=true'),
  haproxy('200 217 - - ----'),
  `We sometimes see ${ENVOY} overflow`,
])('not for %s', (line) => {
  expect(explain(line).findings.map(({ cause }) => cause)).not.toContain('route.upstream-error');
});
