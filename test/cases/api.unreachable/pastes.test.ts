import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  const UNAVAILABLE = 'Error from server (ServiceUnavailable): the server is currently unable to handle the request';
  const PODS = 'error: Get "https://k.corp.test/api/v1/namespaces/shop/pods';

  testPastes([
    [`${UNAVAILABLE} (get nodes)`, ['error api.unreachable']],
    [
      `${UNAVAILABLE} (get nodes.metrics.k8s.io)`,
      ['error api.aggregated-unavailable APIService/v1beta1.metrics.k8s.io'],
    ],
    [
      'Error from server (Timeout): the server was unable to return a response in the time allotted',
      ['error api.unreachable'],
    ],
    ['Error from server (NotFound): pods "till" not found', []],
    [`${PODS}?limit=500": EOF`, ['error api.unreachable']],
    [`${PODS}?watch=true": EOF`, ['error stream.cut']],
    [
      'error retrieving resource lock shop/till: Get "https://k.corp.test:6443/x": context deadline exceeded',
      ['error api.unreachable'],
    ],
    ['error: Get "https://rates.corp.test/x": context deadline exceeded', ['warning unknown.error']],
  ]);
});

describe('a deployment tool’s own words', () => {
  testPastes([
    ['kubelet: Running\napiserver: Stopped', ['error api.unreachable']],
    ['kubelet: Running\napiserver: Running', []],
  ]);
});
