import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { nearDependenciesOf } from '../../../src/core/world/dependencies';
import { World } from '../../../src/core/world/world';
import { application, condition, custom } from '../../harness/rules/delivery';
import { explain, testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';
import { MORE_OPERATORS } from './more-operators';
import { OPERATORS } from './operators';

const widget = custom('example.org/v1', 'Widget');
const FAILED = { phase: 'Failed' };

test.each([...OPERATORS, ...MORE_OPERATORS])(
  '$kind of $apiVersion',
  ({ apiVersion, kind, degraded, fact, harmless, harmlessSpec = {} }) => {
    const make = custom(apiVersion, kind);
    const { outline, first } = k.diagnose([make('x', {}, degraded)]);
    const cause = kind === 'VirtualMachine' ? 'schedule.no-device' : 'object.unhealthy';
    expect([outline, first.summary]).toEqual([[`error ${cause} ${kind}/x`], expect.stringContaining(fact)]);
    expect(k.diagnose([make('x', harmlessSpec, harmless)]).outline).toEqual([]);
  },
);

test.each([
  [condition('Ready', 'False', 'Failed'), condition('DiskReady', 'False', 'Full', 'zone b has no room')],
  [condition('Ready', 'False', '', 'Widget is not ready'), condition('DiskReady', 'False', '', 'zone b has no room')],
  [condition('Ready', 'False', 'Failed', 'Reconcile failed'), condition('Degraded', 'True', '', 'zone b has no room')],
])('the condition that says why is quoted in either order: %#', (...both) => {
  for (const conditions of [both, both.toReversed()])
    expect(k.diagnose([widget('w', {}, { conditions })]).first.summary).toContain('zone b has no room');
});

test.each([
  { failureReason: 'CreateError', failureMessage: 'zone b has no room' },
  { failureReason: 'zone b has no room' },
  { errorMessage: 'zone b has no room', message: 'Backup failed' },
  { lastError: { message: 'zone b has no room' }, store: { phase: 'Ready' } },
  { validationErrors: ['zone b has no room'] },
  { errorDetails: 'zone b has no room' },
])('a failed phase is explained by %j', (fields) => {
  expect(k.diagnose([widget('w', {}, { ...FAILED, ...fields })]).first.summary).toContain('zone b has no room');
});

test('an object where a string belongs is no crash', () => {
  const odd = { toString: 1, valueOf: 1 };
  const reference = { kind: odd, name: odd, namespace: odd, controller: true };
  const meta = { annotations: { 'example.org/paused': odd }, ownerReferences: [reference] };
  const conditions = [{ type: odd, status: odd, reason: odd, message: odd }];
  const status = { ...FAILED, state: odd, error: odd, conditions, resources: [reference] };
  const spec = { secretStoreRef: reference };
  const objects = [widget, application, custom('external-secrets.io/v1', 'ExternalSecret')].map((make) =>
    make('x', spec, status, meta),
  );
  expect(k.diagnose(objects).findings).toHaveLength(3);
  expect(explain(objects.map((each) => stringify(each)).join('---\n')).findings).toHaveLength(3);
});

test.each([FAILED, {}])('objects that name their owner do not depend on each other: %j', (status) => {
  const spec = { parentRef: { kind: 'Widget', name: 'hub' } };
  const members = Array.from({ length: 3000 }, (_, at) => widget(`w${at}`, spec, FAILED, k.ownedBy('Widget', 'hub')));
  const world = new World(k.observe([widget('hub', {}, status), widget('user', spec, FAILED), ...members]));
  const count = (name: string) => nearDependenciesOf(world, { kind: 'Widget', namespace: k.NS, name }).length;
  expect([count('w7'), count('hub')]).toEqual([1, 3000]);
  expect(count('user')).toBeLessThanOrEqual(101);
});

test('an owner that has no namespace is explained by what it owns', () => {
  const owner = custom('example.org/v1', 'Fleet')('all', {}, FAILED, { namespace: undefined });
  const meta = k.ownedBy('Fleet', 'all');
  const pod = k.pod('w-0', k.crashLooping(k.exited(137, { reason: 'OOMKilled' })), { meta });
  expect([widget('w', {}, FAILED, meta), pod].map((owned) => k.diagnose([owner, owned]).outline)).toEqual([
    ['error object.unhealthy Widget/w', '→ error object.unhealthy Fleet/all'],
    ['error container.oom-killed Fleet/all', '→ error object.unhealthy Fleet/all'],
  ]);
});

const listed = (sync: string, health: string, conditions: string) =>
  'NAME         CLUSTER     NAMESPACE  PROJECT  STATUS     HEALTH    SYNCPOLICY  CONDITIONS       REPO\n' +
  `argocd/till  in-cluster  shop       default  ${sync.padEnd(11)}${health.padEnd(10)}Auto        ${conditions.padEnd(17)}https://git.example/a`;
const got = (sync: string) => `NAME   SYNC STATUS       HEALTH STATUS\ntill   ${sync.padEnd(18)}Healthy`;
const [SYNC, SOURCE] = ['sync', 'source'].map((stage) => [`error gitops.${stage}-failed Application/till`]);

testPastes([
  ['NAME   READY   AGE\nedge   False   5s', ['info object.unhealthy Object/edge']],
  ['NAME   READY   AGE\nedge   False   9m', ['error object.unhealthy Object/edge']],
  ['NAME   READY   STATUS   AGE\nedge   False   Denied   5s', ['error object.unhealthy Object/edge']],
  ['$ kubectl get es\nNAME   READY   AGE\ndb     False   5s', ['info object.unhealthy ExternalSecret/db']],
  [got('SyncFailed'), SYNC],
  [`$ kubectl get app\n${got('SyncError')}`, SYNC],
  [got('ComparisonError'), SOURCE],
  [listed('Unknown', 'Healthy', 'ComparisonError'), SOURCE],
  [`$ argocd app list\n${listed('OutOfSync', 'Healthy', 'SyncError(2)')}`, SYNC],
  [listed('Synced', 'Degraded', '<none>'), SYNC],
  [listed('OutOfSync', 'Missing', '<none>'), []],
  [
    'NAME   STORE   REFRESH INTERVAL   STATUS              READY\ndb     vault   1h                 SecretSyncedError   False',
    ['error config.secret-sync-failed ExternalSecret/db'],
  ],
]);

test('a password in a member’s error is masked', () => {
  const members = [{ lastError: 'cannot log in with password=hunter2hunter2 as app' }];
  const { report } = explain(stringify(widget('w', {}, { ...FAILED, members })));
  expect(report.findings[0].summary).toContain('cannot log in');
  expect(JSON.stringify(report)).not.toContain('hunter2');
});
