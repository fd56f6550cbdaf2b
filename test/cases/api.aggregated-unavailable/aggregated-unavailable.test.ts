import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import { ago, crashLooping, diagnose, exited, logOf, NS, object, pod, stuck } from '../../harness/rules/world';

test.each([
  'Error from server (ServiceUnavailable): the server is currently unable to handle the request (get nodes.metrics.k8s.io)',
  'error: Metrics API not available',
  'Error: could not get apiVersions from Kubernetes: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery: metrics.k8s.io/v1beta1',
  `E0301 10:00:00.000000     812 memcache.go:287] couldn't get resource list for metrics.k8s.io/v1beta1: the server is currently unable to handle the request`,
  'E0301 10:00:00.000000       1 available_controller.go:460] v1beta1.metrics.k8s.io failed with: failing or missing response from https://10.42.0.9:10250/apis/metrics.k8s.io/v1beta1: Get "https://10.42.0.9:10250/apis/metrics.k8s.io/v1beta1": dial tcp 10.42.0.9:10250: i/o timeout',
])('%s', (text) => {
  expect(explain(text).outline).toEqual(['error api.aggregated-unavailable APIService/v1beta1.metrics.k8s.io']);
});

test.each(['v1beta1.metrics.k8s.io   kube-system/metrics-server   False (MissingEndpoints)   9d'])('%s', (text) => {
  expect(explain(text).outline).toEqual(['error api.aggregated-unavailable Service/metrics-server']);
});

describe('in a cluster', () => {
  const apiService = (status: string, age = 900) => ({
    kind: 'APIService',
    metadata: { name: 'v1.widgets.example.com', creationTimestamp: ago(age) },
    spec: { service: { name: 'widgets', namespace: NS } },
    status: { conditions: [{ type: 'Available', status, reason: 'MissingEndpoints' }] },
  });

  test('an APIService is reported by its condition, unless it is new', () => {
    expect(diagnose([apiService('False')]).outline).toEqual(['error api.aggregated-unavailable Service/widgets']);
    expect(diagnose([apiService('False', 10)]).outline).toEqual([]);
    expect(diagnose([apiService('True')]).outline).toEqual([]);
  });

  test('an APIService that is down explains the client that dies of it', () => {
    const fatal =
      'panic: unable to retrieve the complete list of server APIs: widgets.example.com/v1: the server is currently unable to handle the request';
    const objects = [...stuck(), pod('api-a', crashLooping(exited(2))), object('Service', 'widgets', {}, {})];
    const answers = [logOf('api-a', fatal)];
    expect(diagnose([...objects, apiService('False')], { answers }).outline).toEqual([
      'error api.aggregated-unavailable Service/widgets',
      '→ error container.crash Deployment/api',
      '→ → error rollout.stalled Deployment/api',
    ]);
  });
});
