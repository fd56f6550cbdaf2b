// Wordings are those of the clients named, with addresses and names of our own.
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { explain } from '../../harness/rules/text';
import { crashLooping, diagnose, exited, logOf, pod, stuck } from '../../harness/rules/world';

const ROBOT = 'system:serviceaccount:shop:robot';
const denied = (verb: string, resource: string, group = '', where = 'in the namespace "shop"', user = ROBOT) =>
  `${resource} is forbidden: User "${user}" cannot ${verb} resource "${resource}" in API group "${group}" ${where}`;
const waited = (seconds: string, path: string) =>
  `I0301 10:00:00.000000       1 request.go:697] Waited for ${seconds}s due to client-side throttling, not priority and fairness, request: GET:https://10.96.0.1:443${path}`;

const HITS: Record<string, Record<string, string>> = {
  unauthorized: {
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
  },
  forbidden: {
    kubectl: `Error from server (Forbidden): ${denied('list', 'pods')}`,
    'Kubernetes 1.11':
      'Error: deployments.apps is forbidden: User "ann" cannot list deployments.apps in the namespace "shop"',
    OpenShift: 'Error from server: User "ann" cannot list pods in project "shop"',
    Python: `kubernetes.client.rest.ApiException: (403)\nHTTP response body: ${JSON.stringify({ message: denied('watch', 'pods') })}`,
    '.NET': `k8s.Autorest.HttpOperationException: Operation returned an invalid status code 'Forbidden'`,
    kubelet:
      'error: unable to upgrade connection: Forbidden (user=kubernetes, verb=create, resource=nodes, subresource=proxy)',
    escalation:
      'Error: roles.rbac.authorization.k8s.io "x" is forbidden: user "ann" (groups=["dev"]) is attempting to grant RBAC permissions not currently held:',
  },
  'credential-plugin': {
    missing: 'Unable to connect to the server: getting credentials: exec: executable gke-gcloud-auth-plugin not found',
    failing:
      'Error: Get "https://cp.example/api/v1/nodes": getting credentials: exec: executable aws failed with exit code 255',
    outdated:
      'Error: Kubernetes cluster unreachable: exec plugin: invalid apiVersion "client.authentication.k8s.io/v1alpha1"',
    provider: 'error: no Auth Provider found for name "gcp"',
    OIDC: 'Unable to connect to the server: failed to refresh token: oauth2: cannot fetch token: 400 Bad Request',
  },
  throttled: {
    kubectl:
      'Error from server (TooManyRequests): the server has received too many requests and has asked us to try again later',
    Python: 'kubernetes.client.exceptions.ApiException: (429)',
    Java: 'io.kubernetes.client.openapi.ApiException: Too Many Requests',
    limiter: 'Error: client rate limiter Wait returned an error: context deadline exceeded',
  },
  'version-removed': {
    kubectl:
      'error: resource mapping not found for name: "web" namespace: "" from "web.yaml": no matches for kind "Ingress" in version "extensions/v1beta1"',
    'client-go':
      'E0301 10:00:00.000000       1 reflector.go:138] Failed to watch *v1beta1.CronJob: failed to list *v1beta1.CronJob: the server could not find the requested resource',
    Ansible:
      'Failed to find exact match for policy/v1beta1.PodDisruptionBudget by [kind, name, singularName, shortNames]',
    'Argo CD':
      'The Kubernetes API could not find version "v2beta2" of autoscaling/HorizontalPodAutoscaler for requested resource shop/web.',
    Java: 'Failure executing: GET at: https://10.96.0.1/apis/apiextensions.k8s.io/v1beta1/customresourcedefinitions. Message: Not Found.',
    'controller-runtime':
      'failed to get API group resources: unable to retrieve the complete list of server APIs: policy/v1beta1: the server could not find the requested resource',
  },
};

describe.each(Object.entries(HITS))('api.%s', (cause, wordings) => {
  test.each(Object.entries(wordings))('%s', (_, text) => {
    expect(explain(text).outline).toEqual([`error api.${cause}`]);
  });
});

test.each([
  ['a registry’s 401', 'Failed to pull image "reg.example/app:1": unexpected status: 401 Unauthorized'],
  ['an application’s 401', 'ERROR GET https://pay.example/api/v1/charges: 401 Unauthorized'],
  ['a bare 401', 'Error: Unauthorized'],
  ['a bucket’s 403', 'botocore.exceptions.ClientError: 403 Forbidden'],
  ['a quota', 'kubernetes.client.rest.ApiException: (403)\npods "web" is forbidden: exceeded quota: team'],
  ['a registry’s 429', 'Failed to pull image "app": 429 Too Many Requests'],
  ['a web framework’s 429', 'Too many requests, please try again later.'],
  [
    'an eviction',
    `Error from server (TooManyRequests): Cannot evict pod as it would violate the pod's disruption budget.`,
  ],
  [
    'Docker’s helper',
    'error getting credentials - err: exec: "docker-credential-desktop": executable file not found in $PATH',
  ],
  ['a missing definition', 'error: no matches for kind "Ingress" in version "gateway.example/v1beta1"'],
  ['a cluster that is too old', 'error: no matches for kind "CronJob" in version "batch/v1"'],
  [
    'a deprecation',
    'Warning: batch/v1beta1 CronJob is deprecated in v1.21+, unavailable in v1.25+; use batch/v1 CronJob',
  ],
  ['a shutdown', 'client rate limiter Wait returned an error: context canceled'],
])('says nothing of the API for %s', (_, text) => {
  expect(explain(text).outline.filter((line) => line.includes(' api.'))).toEqual([]);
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

test('a plugin’s failure comes before the 401 that follows', () => {
  const { outline } = explain(
    'ERROR:root:exec: process returned 255. Token has expired',
    'kubernetes.client.rest.ApiException: (401)',
  );
  expect(outline).toEqual(['error api.credential-plugin', '→ error api.unauthorized']);
});

test('grants exactly what was denied', () => {
  const { findings } = explain(
    denied('list', 'deployments', 'apps'),
    denied('watch', 'deployments', 'apps'),
    `nodes "n1" is forbidden: User "${ROBOT}" cannot get resource "nodes" in API group "" at the cluster scope`,
  );
  expect(findings.map(({ summary }) => summary)).toEqual([
    `User "${ROBOT}" may not list and watch deployments.apps in shop; get nodes across the cluster.`,
  ]);
  const objects = parseAllDocuments(findings[0]?.fixes[0]?.settings ?? '').map((each) => each.toJS());
  const robot = [{ kind: 'ServiceAccount', name: 'robot', namespace: 'shop' }];
  expect(objects.map(({ kind, metadata, rules, subjects }) => [kind, metadata.namespace, rules ?? subjects])).toEqual([
    ['Role', 'shop', [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['list', 'watch'] }]],
    ['RoleBinding', 'shop', robot],
    ['ClusterRole', undefined, [{ apiGroups: [''], resources: ['nodes'], resourceNames: ['n1'], verbs: ['get'] }]],
    ['ClusterRoleBinding', undefined, robot],
  ]);
});

test('grants nothing to an anonymous user', () => {
  const { findings } = explain(denied('list', 'pods', '', 'at the cluster scope', 'system:anonymous'));
  expect(findings.flatMap(({ fixes }) => fixes.map(({ title, settings }) => [title, settings]))).toEqual([
    ['Send credentials', undefined],
  ]);
});

test('names the release and the replacement of a removed version', () => {
  expect(explain(HITS['version-removed']?.kubectl ?? '').findings[0]?.summary).toBe(
    'Kubernetes 1.22 stopped serving Ingress in extensions/v1beta1; use networking.k8s.io/v1.',
  );
});

test('a denial that a pod dies of explains its crash', () => {
  const answers = [logOf('api-a', `panic: ${denied('list', 'pods')}`)];
  expect(diagnose([...stuck(), pod('api-a', crashLooping(exited(2)))], { answers }).outline).toEqual([
    'error api.forbidden Deployment/api',
    '→ error container.crash Deployment/api',
    '→ → error rollout.stalled Deployment/api',
  ]);
});

test('being denied a pod’s log does not explain its crash', () => {
  const { outline } = explain(
    '$ kubectl get pods',
    'NAME   READY   STATUS             RESTARTS   AGE',
    'web    0/1     CrashLoopBackOff   5          4m',
    '$ kubectl logs web',
    `Error from server (Forbidden): ${denied('get', 'pods/log', '', 'in the namespace "shop"', 'ann')}`,
  );
  expect(outline.toSorted()).toEqual(['error api.forbidden', 'error container.crash Pod/web']);
});
