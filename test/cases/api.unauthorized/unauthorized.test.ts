import { testWordings } from '../../harness/rules/text';

testWordings('error api.unauthorized', {
  kubectl: 'error: You must be logged in to the server (Unauthorized)',
  Helm: 'Error: Kubernetes cluster unreachable: the server has asked for the client to provide credentials',
  'client-go':
    'E0301 10:00:00.000000       1 reflector.go:140] Failed to watch *v1.Pod: failed to list *v1.Pod: Unauthorized',
  Terraform: 'Error: Unauthorized\n  with kubernetes_namespace.shop,',
  Python: 'kubernetes.client.exceptions.ApiException: (401)\nReason: Unauthorized',
  Java: 'io.kubernetes.client.ApiException: Unauthorized',
  '.NET': `k8s.Autorest.HttpOperationException: Operation returned an invalid status code 'Unauthorized'`,
  Ruby: 'Kubeclient::HttpError: HTTP status code 401, Unauthorized for GET https://cp.example/api/v1',
  curl: '{"kind":"Status","status":"Failure","message":"Unauthorized","reason":"Unauthorized","code":401}',
  'the API server':
    'E0301 10:00:00.000000       1 authentication.go:73] "Unable to authenticate the request" err="[invalid bearer token, service account token has expired]"',
  'a foreign client certificate':
    'E0301 10:00:00.000000       1 authentication.go:65] Unable to authenticate the request due to an error: x509: certificate signed by unknown authority',
});
