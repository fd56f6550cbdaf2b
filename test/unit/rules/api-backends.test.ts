// Wordings are those of the programs named, with addresses and names of our own.
import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import {
  ago,
  crashLooping,
  deployment,
  diagnose,
  event,
  exited,
  logOf,
  NS,
  object,
  pod,
  replicaSet,
  running,
  settled,
  stuck,
} from '../../harness/rules/world';

const webhook = (tail: string) =>
  `Internal error occurred: failed calling webhook "check.example.com": failed to call webhook: Post "https://checker.policy.svc:443/validate?timeout=10s": ${tail}`;
const etcdDial = (tail: string) =>
  `W0301 10:00:00.000000       1 logging.go:59] [core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: connection error: desc = "transport: ${tail}"`;
const METRICS = 'APIService/v1beta1.metrics.k8s.io';

const HITS: Record<string, string[]> = {
  'error api.webhook-unavailable': [
    webhook('no endpoints available for service "checker"'),
    webhook('dial tcp 10.96.0.1:443: connect: connection refused'),
    webhook('x509: certificate signed by unknown authority'),
    webhook('x509: certificate has expired or is not yet valid'),
    webhook('proxy error from 127.0.0.1:6443 while dialing 10.42.0.9:10250, code 502: 502 Bad Gateway'),
    'Internal error occurred: failed calling admission webhook "check.example.com": the server is currently unable to handle the request',
    'Error from server: conversion webhook for example.com/v1, Kind=Widget failed: Post "https://conv.ops.svc:443/convert?timeout=30s": Address is not allowed',
  ],
  'error api.kubelet-unreachable': [
    'Error from server: Get "https://n1:10250/containerLogs/shop/web/app": dial tcp 192.0.2.8:10250: i/o timeout',
    'Error from server: Get "https://192.0.2.8:10250/containerLogs/shop/web/app": x509: certificate signed by unknown authority',
    'Error from server: error dialing backend: remote error: tls: internal error',
    'Error from server: error dialing backend: No agent available',
    'error: You must be logged in to the server (the server has asked for the client to provide credentials ( pods/log web))',
  ],
  'error api.etcd-full': [
    'Error from server: etcdserver: mvcc: database space exceeded',
    'memberID:13803658152347727308 alarm:NOSPACE',
  ],
  'error api.etcd-unhealthy': [
    'Error from server: etcdserver: request timed out',
    'kubernetes.client.rest.ApiException: (500)\nHTTP response body: {"message":"etcdserver: leader changed","code":500}',
    '[+]ping ok\n[-]etcd failed: reason withheld',
    'F0301 10:00:00.000000       1 storage_decorator.go:57] Unable to create storage backend: err (dial tcp 127.0.0.1:2379: connect: connection refused)',
  ],
  'warning api.etcd-unhealthy': [
    etcdDial('Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused'),
    '{"level":"warn","msg":"slow fdatasync","took":"3.1s"}\n{"level":"warn","msg":"apply request took too long","took":"2.4s"}',
  ],
  [`error api.aggregated-unavailable ${METRICS}`]: [
    'Error from server (ServiceUnavailable): the server is currently unable to handle the request (get nodes.metrics.k8s.io)',
    'error: Metrics API not available',
    'Error: could not get apiVersions from Kubernetes: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery: metrics.k8s.io/v1beta1',
    `E0301 10:00:00.000000     812 memcache.go:287] couldn't get resource list for metrics.k8s.io/v1beta1: the server is currently unable to handle the request`,
    'E0301 10:00:00.000000       1 available_controller.go:460] v1beta1.metrics.k8s.io failed with: failing or missing response from https://10.42.0.9:10250/apis/metrics.k8s.io/v1beta1: Get "https://10.42.0.9:10250/apis/metrics.k8s.io/v1beta1": dial tcp 10.42.0.9:10250: i/o timeout',
  ],
  'error api.aggregated-unavailable Service/metrics-server': [
    'v1beta1.metrics.k8s.io   kube-system/metrics-server   False (MissingEndpoints)   9d',
  ],
};

describe.each(Object.entries(HITS))('%s', (finding, texts) => {
  test.each(texts)('%s', (text) => {
    expect(explain(text).outline).toEqual([finding]);
  });
});

test.each([
  [
    'a webhook that refuses',
    'Error from server: admission webhook "check.example.com" denied the request: no owner label',
  ],
  ['a dropped etcd connection', etcdDial('Error while dialing: dial tcp 127.0.0.1:2379: operation was canceled')],
  ['a brief etcd delay', '{"level":"warn","msg":"apply request took too long","took":"112.4ms"}'],
  ['an application’s own etcd', 'config store: dial tcp 10.43.0.79:2379: connect: connection refused'],
  ['a compaction', 'etcdserver: mvcc: required revision has been compacted'],
  [
    'a missing OpenAPI document',
    'E0301 10:00:00.000000       1 controller.go:111] loading OpenAPI spec for "v1beta1.metrics.k8s.io" failed with: OpenAPI spec does not exists',
  ],
  [
    'an adapter without metrics',
    `E0301 10:00:00.000000     812 memcache.go:255] couldn't get resource list for external.metrics.k8s.io/v1beta1: Got empty response for: external.metrics.k8s.io/v1beta1`,
  ],
  [
    'a probe on port 10250',
    'Readiness probe failed: Get "https://10.42.0.9:10250/readyz": dial tcp 10.42.0.9:10250: connect: connection refused',
  ],
])('says nothing of the API for %s', (_, text) => {
  expect(explain(text).outline.filter((line) => line.includes(' api.'))).toEqual([]);
});

test('names a webhook’s Service, and why the call failed', () => {
  expect(explain(webhook('service "checker" not found')).findings[0]?.summary).toBe(
    'The API server cannot call the webhook check.example.com at Service policy/checker: its Service does not exist.',
  );
});

describe('in a cluster', () => {
  const refusal = `Error creating: ${webhook('no endpoints available for service "checker"')}`;
  const apiService = (status: string, age = 900) => ({
    kind: 'APIService',
    metadata: { name: 'v1.widgets.example.com', creationTimestamp: ago(age) },
    spec: { service: { name: 'widgets', namespace: NS } },
    status: { conditions: [{ type: 'Available', status, reason: 'MissingEndpoints' }] },
  });

  test('a webhook that is down explains a rollout without pods', () => {
    const conditions = [{ type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message: refusal }];
    const objects = [
      deployment({ replicas: 0, updatedReplicas: 0 }),
      replicaSet(2, 0, {}, { replicas: 0, conditions }),
    ];
    expect(diagnose(objects).outline).toEqual([
      'error api.webhook-unavailable Deployment/api',
      '→ error rollout.stalled Deployment/api',
    ]);
  });

  test('a refusal is history once the pods exist', () => {
    const objects = [...settled(), pod('api-a', running())];
    expect(diagnose([...objects, event(objects[1], 'FailedCreate', refusal)]).outline).toEqual([]);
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

test('follows a paste from etcd to the controller that needs the aggregated API', () => {
  const { outline } = explain(
    '$ kubectl -n zoo get pods',
    'NAME            READY   STATUS             RESTARTS   AGE',
    'front-x7k2p     0/1     Running            0          31m',
    'keeper-q4m9z    0/1     CrashLoopBackOff   11         31m',
    '$ kubectl -n zoo get events',
    'LAST SEEN   TYPE      REASON      OBJECT            MESSAGE',
    '1m          Warning   Unhealthy   pod/front-x7k2p   Readiness probe failed: HTTP probe failed with statuscode: 500',
    '$ kubectl -n zoo logs front-x7k2p',
    'E0301 10:00:00.000000       1 run_server.go:143] etcd failed to reach any server',
    '$ kubectl get widgets',
    `E0301 10:00:09.000000     812 memcache.go:287] couldn't get resource list for widgets.example.com/v1: the server is currently unable to handle the request`,
  );
  expect(outline.map((line) => line.replace(/ \w+\/\S+$/, ''))).toEqual([
    'error api.etcd-unhealthy',
    '→ error probe.readiness-failing',
    '→ → error api.aggregated-unavailable',
    '→ → → error container.crash',
  ]);
});

test('an API server that waits for etcd while it starts is history', () => {
  const synced = 'I0301 10:00:04.000000       1 cache.go:39] Caches are synced for autoregister controller';
  expect(
    explain(etcdDial('Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused'), synced).outline,
  ).toEqual(['info api.etcd-unhealthy']);
});
