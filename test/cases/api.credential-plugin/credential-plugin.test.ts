import { expect, test } from 'vitest';
import { explain, testWordings } from '../../harness/rules/text';

testWordings('error api.credential-plugin', {
  missing: 'Unable to connect to the server: getting credentials: exec: executable gke-gcloud-auth-plugin not found',
  failing:
    'Error: Get "https://cp.example/api/v1/nodes": getting credentials: exec: executable aws failed with exit code 255',
  outdated:
    'Error: Kubernetes cluster unreachable: exec plugin: invalid apiVersion "client.authentication.k8s.io/v1alpha1"',
  provider: 'error: no Auth Provider found for name "gcp"',
  OIDC: 'Unable to connect to the server: failed to refresh token: oauth2: cannot fetch token: 400 Bad Request',
});

test('a plugin’s failure comes before the 401 that follows', () => {
  const { outline } = explain(
    'ERROR:root:exec: process returned 255. Token has expired',
    'kubernetes.client.rest.ApiException: (401)',
  );
  expect(outline).toEqual(['error api.credential-plugin', '→ error api.unauthorized']);
});
