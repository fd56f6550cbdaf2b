import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import {
  application,
  eachGives,
  eachIsHarmless,
  kustomization,
  lacksSecret,
  notReady,
} from '../../harness/rules/delivery';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const apps = (row: string) => `$ kubectl get applications -n argocd\nNAME   SYNC STATUS   HEALTH STATUS\n${row}`;

eachGives('error gitops.sync-failed', [
  [
    'a health check',
    "health check failed after 5m0s: timeout waiting for: [Deployment/shop/till status: 'InProgress']",
    'Deployment/shop/till',
  ],
  [
    'a missing namespace',
    'one or more objects failed to apply, reason: namespaces "shop" not found',
    'Create the namespace',
  ],
  [
    'a hook',
    'one or more synchronization tasks completed unsuccessfully, reason: Job has reached the specified backoff limit',
    'hook’s Job',
  ],
  ['kubectl get', apps('till   Synced        Degraded'), 'Application till'],
]);

eachIsHarmless([['out of sync', apps('till   OutOfSync     Healthy\nnew    OutOfSync     Missing')]]);

const state = (sync: string, health: string, more: object = {}) => ({
  sync: { status: sync },
  health: { status: health },
  ...more,
});
const failed = { operationState: { phase: 'Failed', message: 'one or more synchronization tasks are not valid' } };

test.each([
  [state('OutOfSync', 'Healthy', failed), ['error gitops.sync-failed Application/shop']],
  [state('Synced', 'Healthy', failed), []],
  [state('OutOfSync', 'Missing'), []],
  [{}, []],
])('an Application with %j', (status, findings) => {
  const app = application('shop', {}, status);
  expect([k.diagnose([app]).outline, explain(stringify(app)).outline]).toEqual([findings, findings]);
});

const inventory = { entries: [{ id: 'prod_api_apps_Deployment' }] };

test.each([
  [
    '→ ',
    application(
      'shop',
      {},
      state('Synced', 'Degraded', { resources: [{ kind: 'Deployment', namespace: k.NS, name: 'api' }] }),
    ),
  ],
  ['→ ', kustomization('shop', {}, { inventory, ...notReady('HealthCheckFailed', 'health check failed after 5m0s') })],
  ['', kustomization('shop', {}, { inventory, ...notReady('ReconciliationFailed', 'decryption failed for db') })],
])('a workload explains a failed wait, and no other failure: %#', (link, applier) => {
  expect(k.diagnose([applier, ...lacksSecret('db')]).outline.toSorted()).toEqual(
    [...k.stalling('config.missing-secret'), `${link}error gitops.sync-failed ${applier.kind}/shop`].toSorted(),
  );
});
