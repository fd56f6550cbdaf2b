import { expect, test } from 'vitest';
import { etcdDial, NODE_FRAME } from '../../../harness/rules/api';
import { explain } from '../../../harness/rules/text';

test.each<[string, string, string[]]>([
  [
    'a registry’s 401',
    'Failed to pull image "reg.example/app:1": unexpected status: 401 Unauthorized',
    ['error image.unauthorized'],
  ],
  ['an application’s 401', 'ERROR GET https://pay.example/api/v1/charges: 401 Unauthorized', []],
  ['a bare 401', 'Error: Unauthorized', ['warning unknown.error']],
  ['a bucket’s 403', 'botocore.exceptions.ClientError: 403 Forbidden', []],
  [
    'a quota',
    'kubernetes.client.rest.ApiException: (403)\npods "web" is forbidden: exceeded quota: team',
    ['error admission.quota'],
  ],
  ['a registry’s 429', 'Failed to pull image "app": 429 Too Many Requests', ['error image.rate-limited']],
  ['a web framework’s 429', 'Too many requests, please try again later.', []],
  [
    'an eviction',
    `Error from server (TooManyRequests): Cannot evict pod as it would violate the pod's disruption budget.`,
    ['error node.drain-blocked'],
  ],
  [
    'Docker’s helper',
    'error getting credentials - err: exec: "docker-credential-desktop": executable file not found in $PATH',
    [],
  ],
  [
    'a missing definition',
    'error: no matches for kind "Ingress" in version "gateway.example/v1beta1"',
    ['error apply.missing-crd'],
  ],
  [
    'a cluster that is too old',
    'error: no matches for kind "CronJob" in version "batch/v1"',
    ['error apply.invalid-manifest'],
  ],
  [
    'a deprecation',
    'Warning: batch/v1beta1 CronJob is deprecated in v1.21+, unavailable in v1.25+; use batch/v1 CronJob',
    [],
  ],
  ['a shutdown', 'client rate limiter Wait returned an error: context canceled', []],
])('says nothing of the API for %s', (_, text, expected) => {
  expect(explain(text).outline).toEqual(expected);
});

test.each<[string, string, string[]]>([
  [
    'a webhook that refuses',
    'Error from server: admission webhook "check.example.com" denied the request: no owner label',
    ['error admission.webhook-denied'],
  ],
  ['a dropped etcd connection', etcdDial('Error while dialing: dial tcp 127.0.0.1:2379: operation was canceled'), []],
  ['a brief etcd delay', '{"level":"warn","msg":"apply request took too long","took":"112.4ms"}', []],
  [
    'an application’s own etcd',
    'config store: dial tcp 10.43.0.79:2379: connect: connection refused',
    ['warning container.dependency-unreachable'],
  ],
  ['a compaction', 'etcdserver: mvcc: required revision has been compacted', []],
  [
    'a missing OpenAPI document',
    'E0301 10:00:00.000000       1 controller.go:111] loading OpenAPI spec for "v1beta1.metrics.k8s.io" failed with: OpenAPI spec does not exists',
    [],
  ],
  [
    'an adapter without metrics',
    `E0301 10:00:00.000000     812 memcache.go:255] couldn't get resource list for external.metrics.k8s.io/v1beta1: Got empty response for: external.metrics.k8s.io/v1beta1`,
    [],
  ],
  [
    'a probe on port 10250',
    'Readiness probe failed: Get "https://10.42.0.9:10250/readyz": dial tcp 10.42.0.9:10250: connect: connection refused',
    ['warning probe.readiness-failing'],
  ],
])('says nothing of the API for %s', (_, text, expected) => {
  expect(explain(text).outline).toEqual(expected);
});

test.each<[string, string, string[]]>([
  ['a database', 'dial tcp 10.96.4.20:5432: connect: connection refused', ['warning container.dependency-unreachable']],
  [
    'an application on 8080',
    'Get "http://localhost:8080/api/v1/orders": dial tcp 127.0.0.1:8080: connect: connection refused',
    ['warning container.dependency-unreachable'],
  ],
  [
    'Node, with no client in sight',
    'Error: connect ECONNREFUSED 127.0.0.1:8080',
    ['warning container.dependency-unreachable'],
  ],
  [
    'Redis beside a Kubernetes client',
    `Error: connect ECONNREFUSED 10.0.3.4:6379\n${NODE_FRAME}`,
    ['warning container.dependency-unreachable'],
  ],
  [
    'a probe of the API server',
    'Liveness probe failed: Get "https://192.0.2.7:6443/livez": dial tcp 192.0.2.7:6443: connect: connection refused',
    ['warning probe.liveness-kills'],
  ],
  [
    'a registry',
    'Failed to pull image "reg.example/app:1": Get "https://reg.example/v2/": x509: certificate signed by unknown authority',
    ['error image.registry-unreachable'],
  ],
  ['a payment service', 'Post "https://pay.example/charge": x509: certificate has expired or is not yet valid', []],
  [
    'a database’s certificate',
    'Error: self signed certificate in certificate chain\n    at Client.connect (/app/node_modules/postgres/index.js:3:1)',
    ['warning unknown.error'],
  ],
  ['curl to a website', '$ curl https://shop.example\ncurl: (60) SSL certificate problem: self-signed certificate', []],
  [
    'a fallback',
    'W0301 10:00:00.000000       1 main.go:9] unable to load in-cluster configuration, trying the kubeconfig',
    [],
  ],
  ['prose', 'I keep getting x509: certificate signed by unknown authority from the Kubernetes API.', []],
  ['a question', 'Why does dial tcp 10.96.0.1:443 time out?', []],
])('says nothing of the API for %s', (_, text, expected) => {
  expect(explain(text).outline).toEqual(expected);
});
