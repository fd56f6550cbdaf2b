import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const is = (type: string, status: string | undefined, reason?: string, message?: string, more: object = {}) => ({
  type,
  status,
  reason,
  message,
  ...more,
});
const at = (seconds: number) => ({ lastTransitionTime: k.ago(seconds) });
const widget = (status: object, spec: object = {}, meta: object = {}, name = 'w') => ({
  apiVersion: 'example.org/v1',
  ...k.object('Widget', name, spec, status, meta),
});
const conditions = (...all: object[]) => ({ conditions: all });
const FAILING = ['error object.unhealthy Widget/w'];

describe.each([
  ['Ready is false', conditions(is('Ready', 'False', 'NoSuchZone', 'zone b is unknown')), 'zone b is unknown'],
  [
    'Degraded is true beside Available',
    conditions(is('Available', 'True'), is('Degraded', 'True', 'OneDown')),
    'OneDown',
  ],
  [
    'Synced is false beside Ready',
    conditions(is('Ready', 'True'), is('Synced', 'False', 'ReconcileError', 'quota')),
    'quota',
  ],
  [
    'a retry follows a failure',
    conditions(is('Reconciling', 'True'), is('Ready', 'False', 'BuildFailed', 'no path')),
    'no path',
  ],
  [
    'a step says why',
    conditions(is('Ready', 'False', 'Creating'), is('DiskReady', 'False', 'Denied', 'access denied')),
    'denied',
  ],
  ['a condition with no status', conditions(is('ComparisonError', undefined, undefined, 'bad path')), 'bad path'],
  [
    'a nested condition',
    { parents: [conditions(is('Accepted', 'True'), is('ResolvedRefs', 'False', 'Gone', 'no b'))] },
    'no b',
  ],
  ['conditions in a map', { conditions: { Ready: { status: 'False', message: 'no licence' } } }, 'no licence'],
  ['the last of an appended list', conditions(is('Ready', 'True'), is('Ready', 'False', 'Off', 'no disk')), 'no disk'],
  [
    'a part fails beside Ready',
    conditions(is('Ready', 'True'), is('LogArchiving', 'False', 'ArchivingFailing')),
    'Archiving',
  ],
  ['a status that is a word', conditions(is('Available', 'Degraded', 'SomePodsDown', 'shard 0 has no pod')), 'shard 0'],
  ['a terminal condition', conditions(is('ACK.Terminal', 'True', undefined, 'no such subnet')), 'no such subnet'],
  ['any type lacks what it needs', conditions(is('Active', 'False', 'FlavorNotFound', 'no flavor a')), 'no flavor a'],
  ['a phase', { phase: 'Failed', message: 'step 2 exited' }, 'step 2 exited'],
  ['a state in capitals', { state: 'CREATE_FAILED' }, 'CREATE_FAILED'],
  ['a nested state', { health: { status: 'Degraded' }, sync: { status: 'Synced' } }, 'Degraded'],
  ['a colour', { health: 'red', phase: 'Ready' }, 'red'],
  ['an error field', { readyToUse: false, error: { message: 'snapshot quota reached' } }, 'snapshot quota'],
  ['a failure of a generation that is never recorded', { observedGeneration: -1, phase: 'Error' }, 'Error'],
])('failing: %s', (_, status, fact) => {
  test('live', () => {
    const { outline, first } = k.diagnose([widget(status)]);
    expect([outline, first.summary]).toEqual([FAILING, expect.stringContaining(fact)]);
  });
  test('as YAML', () => expect(explain(stringify(widget(status))).outline).toEqual(FAILING));
});

describe.each([
  [
    'ready',
    conditions(is('Ready', 'True'), is('Degraded', 'False'), is('Progressing', 'True', 'NewReplicaSetAvailable')),
  ],
  ['idle', conditions(is('Ready', 'True'), is('Active', 'False', 'ScalerNotActive'), is('Fallback', 'False'))],
  ['an optional part is off', conditions(is('Ready', 'True'), is('BackupReady', 'False', 'Disabled'))],
  ['a warning', conditions(is('Ready', 'True'), is('Warning', 'True', 'Deprecated', 'field a is invalid soon'))],
  ['a negated type', conditions(is('NoErrors', 'True'), is('Ready', 'True'))],
  [
    'a failure that a success followed',
    conditions(is('Failed', 'True', 'A', 'a', at(90)), is('Ready', 'True', 'B', 'b', at(9))),
  ],
  [
    'past runs',
    { phase: 'Running', lastRun: { phase: 'Failed' }, history: [{ status: 'failed' }], runs: [{ phase: 'Failed' }] },
  ],
  ['an old error beside Ready', { ...conditions(is('Ready', 'True')), error: 'timed out' }],
  ['paused by its status', conditions(is('Paused', 'True'), is('Ready', 'False', 'Failed'))],
  ['a finished run', { phase: 'Succeeded', ...conditions(is('Ready', 'False', 'Completed')) }],
  [
    'a good type with a bad word',
    conditions(is('ConflictsResolved', 'True'), is('UpgradeAvailable', 'False', 'NotFound')),
  ],
  ['stopped', { phase: 'Stopped', ready: false }],
])('healthy: %s', (_, status) => {
  test('live', () => expect(k.diagnose([widget(status)]).outline).toEqual([]));
  test('as YAML', () => expect(explain(stringify(widget(status))).report).toEqual({ findings: [], gaps: [] }));
});

describe.each([
  ['a reason', conditions(is('Ready', 'False', 'Creating'))],
  ['an unknown status', conditions(is('Ready', 'Unknown', 'Deploying'))],
  ['a progress condition', conditions(is('Ready', 'False', 'DoesNotExist'), is('Issuing', 'True'))],
  ['a condition marked as information', conditions(is('Ready', 'False', 'NoNode', 'not failed', { severity: 'Info' }))],
  ['a phase', { phase: 'Provisioning', ready: false }],
])('under way by %s', (_, status) => {
  test('live', () => expect(k.diagnose([widget(status)]).outline).toEqual([]));
  test('as YAML', () => expect(explain(stringify(widget(status))).outline).toEqual(['info object.unhealthy Widget/w']));
});

test('what is under way, or unseen, for too long is a warning', () => {
  const slow = widget(conditions(is('Ready', 'False', 'Creating', '', at(7200))));
  const unseen = (seconds: number) =>
    widget(conditions(is('Ready', 'True')), {}, { generation: 2, changedAt: k.ago(seconds) });
  expect([slow, unseen(7200), unseen(5)].map((each) => k.diagnose([each]).outline)).toEqual([
    ['warning object.unhealthy Widget/w'],
    ['warning object.unhealthy Widget/w'],
    [],
  ]);
});

test('a bare "not ready" is a failure once it has lasted', () => {
  const outline = (seconds: number) =>
    k.diagnose([widget(conditions(is('Ready', 'False', 'NotReady', '', at(seconds))))]).outline;
  expect([outline(20), outline(400)]).toEqual([['info object.unhealthy Widget/w'], FAILING]);
});

test('a suspended object is no failure, and a run that failed days ago is history', () => {
  expect(k.diagnose([widget({ phase: 'Failed' }, { suspend: true })]).outline).toEqual([]);
  expect(
    k.diagnose([widget({ phase: 'Failed' }, {}, { annotations: { 'example.org/paused': 'true' } })]).outline,
  ).toEqual([]);
  const old = widget({ phase: 'Failed', finishedAt: k.ago(200_000) });
  expect(k.diagnose([old]).outline).toEqual(['info object.unhealthy Widget/w']);
});

test('a Warning that keeps repeating counts only while the status says nothing', () => {
  const outline = (status: object, count: number) =>
    k.diagnose([widget(status), { ...k.event(widget(status), 'SyncError', 'no token'), count }]).outline;
  expect([outline({}, 9), outline({}, 1), outline({ phase: 'Ready' }, 9)]).toEqual([
    ['warning object.unhealthy Widget/w'],
    [],
    [],
  ]);
});

test('a finalizer that outlasts the deletion', () => {
  const held = widget({ phase: 'Failed' }, {}, { deletionTimestamp: k.ago(900), finalizers: ['example.org/clean'] });
  expect(k.diagnose([held]).outline).toEqual(['warning rollout.stuck-terminating Widget/w']);
});

test('what it owns or names explains it', () => {
  const failed = { phase: 'Failed' };
  const child = widget(failed, { storeRef: { kind: 'Widget', name: 'store' } }, k.ownedBy('Widget', 'w'), 'child');
  expect(k.diagnose([widget(failed), child, widget(failed, {}, {}, 'store')]).outline).toEqual([
    'error object.unhealthy Widget/store',
    '→ error object.unhealthy Widget/child',
    '→ → error object.unhealthy Widget/w',
  ]);
  const pod = k.pod('w-0', k.crashLooping(k.exited(137, { reason: 'OOMKilled' })), { meta: k.ownedBy('Widget', 'w') });
  expect(k.diagnose([widget(failed), pod]).outline).toEqual([
    'error container.oom-killed Widget/w',
    '→ error object.unhealthy Widget/w',
  ]);
});

test('a description is read by its indentation, and merged with its row', () => {
  const { outline, findings } = explain(
    '$ kubectl get dnsrecords',
    'NAME   READY   AGE',
    'www    False   9m',
    '$ kubectl describe dnsrecord www',
    'Name:         www',
    'API Version:  example.org/v1',
    'Kind:         DNSRecord',
    'Status:',
    '  Conditions:',
    '    Status:                True',
    '    Type:                  Accepted',
    '    Message:               the provider knows no zone',
    '      of that name',
    '    Reason:                NoZone',
    '    Status:                False',
    '    Type:                  Ready',
    '  Observed Generation:     1',
    'Events:                    <none>',
  );
  expect(outline).toEqual(['error object.unhealthy DNSRecord/www']);
  expect(findings[0].evidence[0]).toMatchObject({
    text: 'Ready is False (NoZone): the provider knows no zone of that name',
    origin: { line: 12 },
  });
});

test.each([
  [
    'NAME   AGE   READY   STATUS\nedge   9m    False   no route to zone b\ncore   9m    True    Applied it',
    'Object/edge',
  ],
  ['$ kubectl get policies.example.org\nNAME   PHASE    AGE\nedge   Failed   9m\ncore   Active   9m', 'Policy/edge'],
  ['status:\n  conditions:\n  - type: Ready\n    status: "False"\n    reason: NoZone', undefined],
])('a table or a fragment: %s', (text, subject) => {
  expect(explain(text).outline).toEqual([`error object.unhealthy${subject ? ` ${subject}` : ''}`]);
});

test('an object is in the scope of the workload that it points at, and that workload in its own', () => {
  const scaler = widget({ phase: 'Failed' }, { targetRef: { kind: 'Deployment', name: 'api' } });
  const other = widget({ phase: 'Failed' }, {}, {}, 'other');
  const subjects = (objects: object[], kind: string, name: string) =>
    k
      .diagnose(objects)
      .diagnosis.report({ target: { kind, namespace: k.NS, name } })
      .findings.map(({ subject }) => subject?.name);
  expect(subjects([...k.settled(), k.pod('a', k.running()), scaler, other], 'Deployment', 'api')).toEqual(['w']);
  const dying = k.pod('a', k.crashLooping(k.exited(137, { reason: 'OOMKilled' })));
  const ready = { ...scaler, status: { phase: 'Ready' } };
  expect(subjects([...k.stuck(), dying, ready, other], 'Widget', 'w')).toEqual(['api', 'api']);
});
