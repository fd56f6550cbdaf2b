import { expect, test } from 'vitest';
import { condition, eachGives, eachIsHarmless, helmRelease } from '../../harness/rules/delivery';
import * as k from '../../harness/rules/world';

eachGives('error helm.release-failed', [
  ['a timeout', 'Error: UPGRADE FAILED: timed out waiting for the condition', 'what the release waited for'],
  ['a timeout of Helm 3.8 and later', 'Error: INSTALLATION FAILED: context deadline exceeded', 'deadline'],
  [
    'a first install',
    'Release "till" does not exist. Installing it now.\nError: context deadline exceeded',
    'deadline',
  ],
  ['no earlier success', 'Error: UPGRADE FAILED: "till" has no deployed releases', 'Uninstall'],
  [
    'kubectl get',
    '$ kubectl get hr\nNAME   AGE   READY   STATUS\ntill   9m    False   Helm install failed for release shop/till with chart till@1.2.0: context deadline exceeded',
    'HelmRelease till',
  ],
]);

eachIsHarmless([
  [
    'a later success',
    '2026-03-02T10:00:00.000Z error HelmRelease/till.shop - Helm upgrade failed: context deadline exceeded\n2026-03-02T10:09:00.000Z info HelmRelease/till.shop - Helm upgrade succeeded',
  ],
]);

const conditions = [
  condition('Stalled', 'True', 'RetriesExceeded', 'Failed to upgrade after 1 attempt(s)'),
  condition('Ready', 'False', 'RollbackSucceeded', 'Helm rollback to previous release prod/api.v1 succeeded'),
  condition(
    'Released',
    'False',
    'UpgradeFailed',
    'Helm upgrade failed for release prod/api with chart api@2.0.0: context deadline exceeded',
  ),
];

test('a HelmRelease gives its last attempt’s error, unless it is suspended', () => {
  const { outline, first } = k.diagnose([helmRelease('api', {}, { conditions })]);
  expect([outline, first.summary]).toEqual([
    ['error helm.release-failed HelmRelease/api'],
    expect.stringContaining('context deadline'),
  ]);
  expect(k.diagnose([helmRelease('api', { suspend: true }, { conditions })]).outline).toEqual([]);
});

test.each([
  ['api', '→ '],
  ['other', ''],
])('only its own workloads explain it: %s', (release, link) => {
  const labels = { 'helm.toolkit.fluxcd.io/name': release, 'helm.toolkit.fluxcd.io/namespace': k.NS };
  const deployment = k.object('Deployment', 'api', { replicas: 1 }, { replicas: 1, updatedReplicas: 1 }, { labels });
  const pod = k.pod('api-1', k.crashLooping(k.exited(1)));
  const { outline } = k.diagnose([helmRelease('api', {}, { conditions }), deployment, k.replicaSet(2, 0), pod]);
  expect(outline.toSorted()).toEqual(
    [...k.stalling('container.crash'), `${link}error helm.release-failed HelmRelease/api`].toSorted(),
  );
});
