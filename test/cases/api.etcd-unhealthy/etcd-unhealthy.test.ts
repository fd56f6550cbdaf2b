import { expect, test } from 'vitest';
import { etcdDial } from '../../harness/rules/api';
import { explain } from '../../harness/rules/text';

test.each([
  'Error from server: etcdserver: request timed out',
  'kubernetes.client.rest.ApiException: (500)\nHTTP response body: {"message":"etcdserver: leader changed","code":500}',
  '[+]ping ok\n[-]etcd failed: reason withheld',
  'F0301 10:00:00.000000       1 storage_decorator.go:57] Unable to create storage backend: err (dial tcp 127.0.0.1:2379: connect: connection refused)',
])('%s', (text) => {
  expect(explain(text).outline).toEqual(['error api.etcd-unhealthy']);
});

test.each([
  etcdDial('Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused'),
  '{"level":"warn","msg":"slow fdatasync","took":"3.1s"}\n{"level":"warn","msg":"apply request took too long","took":"2.4s"}',
])('%s', (text) => {
  expect(explain(text).outline).toEqual(['warning api.etcd-unhealthy']);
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
  expect(outline).toEqual([
    'error api.etcd-unhealthy Pod/front-x7k2p',
    '→ error probe.readiness-failing Pod/front-x7k2p',
    '→ → error api.aggregated-unavailable APIService/v1.widgets.example.com',
    '→ → → error container.crash Pod/keeper-q4m9z',
  ]);
});

test('an API server that waits for etcd while it starts is history', () => {
  const synced = 'I0301 10:00:04.000000       1 cache.go:39] Caches are synced for autoregister controller';
  expect(
    explain(etcdDial('Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused'), synced).outline,
  ).toEqual(['info api.etcd-unhealthy']);
});
