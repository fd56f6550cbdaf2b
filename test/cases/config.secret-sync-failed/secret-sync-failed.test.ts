import { expect, test } from 'vitest';
import { condition, custom, eachGives, eachIsHarmless, lacksSecret, notReady } from '../../harness/rules/delivery';
import * as k from '../../harness/rules/world';

const ANSWER = 'error processing spec.data[0] (key: shop/db), err: Secret does not exist';
const FAILING = notReady('SecretSyncedError', 'could not get secret data from provider');
const external = (status: object) =>
  custom('external-secrets.io/v1', 'ExternalSecret')(
    'db',
    { secretStoreRef: { name: 'vault' }, target: { name: 'db-login' } },
    status,
  );
const EFFECTS = ['→ error config.missing-secret Deployment/api', '→ → error rollout.stalled Deployment/api'];

test('an ExternalSecret gives the provider’s answer, and explains its missing Secret', () => {
  const { outline, first } = k.diagnose([
    external(FAILING),
    k.event(external(FAILING), 'UpdateFailed', ANSWER, { at: 800 }),
    ...lacksSecret('db-login'),
  ]);
  expect([outline, first.summary]).toEqual([
    ['error config.secret-sync-failed ExternalSecret/db', ...EFFECTS],
    expect.stringContaining(ANSWER),
  ]);
});

test('a store explains those that read it', () => {
  const store = custom('external-secrets.io/v1', 'SecretStore')(
    'vault',
    {},
    notReady('InvalidProviderConfig', 'unable to create client'),
  );
  expect(k.diagnose([store, external(FAILING)]).outline).toEqual([
    'error config.secret-sync-failed SecretStore/vault',
    '→ error config.secret-sync-failed ExternalSecret/db',
  ]);
});

test('an event from before a success is history', () => {
  const synced = external({ conditions: [condition('Ready', 'True', 'SecretSynced')] });
  expect(k.diagnose([synced, k.event(synced, 'UpdateFailed', ANSWER)]).outline).toEqual([]);
});

test('a SealedSecret, and a VaultStaticSecret that has only events', () => {
  const sealed = custom('bitnami.com/v1alpha1', 'SealedSecret')(
    'db',
    {},
    { conditions: [condition('Synced', 'False', '', 'no key could decrypt secret (user)')] },
  );
  expect(k.diagnose([sealed, ...lacksSecret('db')]).outline).toEqual([
    'error config.secret-sync-failed SealedSecret/db',
    ...EFFECTS,
  ]);
  const vault = custom('secrets.hashicorp.com/v1beta1', 'VaultStaticSecret')(
    'app',
    { destination: { name: 'db' } },
    {},
  );
  expect(
    k.diagnose([
      vault,
      k.event(vault, 'VaultClientError', 'Failed to read Vault secret: Code: 403'),
      ...lacksSecret('db'),
    ]).outline,
  ).toEqual(['error config.secret-sync-failed VaultStaticSecret/app', ...EFFECTS]);
});

test('the CSI driver stops a pod', () => {
  const pod = k.pod('api-1', k.waiting('ContainerCreating'), { ip: '' });
  const event = k.event(
    pod,
    'FailedMount',
    'MountVolume.SetUp failed for volume "keys" : rpc error: code = Unknown desc = failed to get secretproviderclass prod/keys, error: SecretProviderClass.secrets-store.csi.x-k8s.io "keys" not found',
  );
  expect(k.diagnose([...k.stuck(), pod, event]).outline).toEqual(k.stalling('config.secret-sync-failed'));
});

const table = (state: string) =>
  `$ kubectl get es\nNAME   STORE   REFRESH INTERVAL   STATUS              READY\ndb     vault   1h                 ${state}`;

eachGives('error config.secret-sync-failed', [
  ['a table', table('SecretSyncedError   False'), 'ExternalSecret db'],
  [
    'the log',
    `{"level":"error","ts":1772445600.1,"msg":"Reconciler error","name":"db","error":"${ANSWER}","stacktrace":"sigs.k8s.io/x"}`,
    ANSWER,
  ],
]);

eachIsHarmless([['a synced one', table('SecretSynced        True')]]);
