import { expect, test } from 'vitest';
import { explain, testWordings } from '../../harness/rules/text';

const waited = (seconds: string, path: string) =>
  `I0301 10:00:00.000000       1 request.go:697] Waited for ${seconds}s due to client-side throttling, not priority and fairness, request: GET:https://10.96.0.1:443${path}`;

testWordings('error api.throttled', {
  kubectl:
    'Error from server (TooManyRequests): the server has received too many requests and has asked us to try again later',
  Python: 'kubernetes.client.exceptions.ApiException: (429)',
  Java: 'io.kubernetes.client.openapi.ApiException: Too Many Requests',
  limiter: 'Error: client rate limiter Wait returned an error: context deadline exceeded',
});

test.each([
  ['info', [waited('1.04', '/api/v1/pods')]],
  ['info', [waited('2.6', '/apis/batch/v1?timeout=32s')]],
  ['info', ['apps', 'batch', 'policy'].map((group) => waited('1.1', `/apis/${group}/v1?timeout=32s`))],
  ['warning', [waited('7.2', '/api/v1/pods')]],
  ['warning', ['pods', 'nodes', 'secrets'].map((resource) => waited('1.1', `/api/v1/${resource}`))],
])('waits in the client’s limiter are %s: %j', (severity, lines) => {
  expect(explain(...lines).outline).toEqual([`${severity} api.throttled`]);
});
