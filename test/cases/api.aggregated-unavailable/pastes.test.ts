import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  const NOT_FOUND =
    'unable to fetch metrics from resource metrics API: the server could not find the requested resource';

  testPastes([
    [`${NOT_FOUND} (get pods.metrics.k8s.io)`, ['error api.aggregated-unavailable APIService/v1beta1.metrics.k8s.io']],
    [`${NOT_FOUND} (get widgets.corp.test)`, []],
  ]);
});
