import { expect, test } from 'vitest';
import { recordedSource } from '../../../../src/app/recorded-source';
import { emptyRecording } from '../../../../src/app/snapshot';
import { Assessment } from '../../../../src/app/views/assessment';
import { documentOf } from '../../../../src/app/views/document';
import { summaryOf, widerChoices } from '../../../../src/app/views/overview';
import { diagnosisView } from '../../../../src/app/views/panel';
import { TreeView } from '../../../../src/app/views/tree';
import { readRecording } from '../../../../src/cluster/recording/recording-file';
import { KINDS } from '../../../../src/core/kinds/index';
import { CLUSTER, type ObjectRef } from '../../../../src/core/model/ref';
import { reportJson } from '../../../../src/core/report/json';
import { ROOT_ID } from '../../../../src/protocol/tree';
import { outline } from '../../../harness/cli';
import {
  ago,
  crashLooping,
  deployment,
  diagnose,
  exited,
  logOf,
  NS,
  object,
  ownedBy,
  pod,
  replicaSet,
  running,
  settled,
  stuck,
  waiting,
} from '../../../harness/rules/world';

const API = { kind: 'Deployment', namespace: NS, name: 'api' };
const SERVICE = { kind: 'Service', namespace: NS, name: 'api' };
const labelled = { meta: { labels: { app: 'api', 'pod-template-hash': 'r2' } } };
const service = (name: string, app = name) =>
  object('Service', name, { selector: { app }, ports: [{ port: 5432 }] }, {});
const inNamespace = (namespace: string, objects: any[]) =>
  objects.map((each) => ({ ...each, metadata: { ...each.metadata, namespace } }));

/** The editor, reading only the namespace NS. */
function look(objects: any[], ...logs: ReturnType<typeof logOf>[]) {
  const namespaces = [...new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []))];
  const coverage = KINDS.flatMap(({ kind, namespaced }) =>
    (namespaced ? namespaces : [undefined]).map((namespace) => ({ kind, namespace, state: 'complete' as const })),
  );
  const recording = { ...emptyRecording({ namespace: NS }), savedAt: ago(0), coverage, objects, answers: logs };
  const assessment = new Assessment(recordedSource(recording, 'ctx'));
  const tree = new TreeView(assessment, { text: '', problemsOnly: false });
  const rows = tree
    .children(tree.children(ROOT_ID)[0].id)
    .flatMap((row) => (row.type === 'namespace' ? [row, ...tree.children(row.id)] : row));
  return {
    assessment,
    rows: rows.map(({ label, health, description }) => `${label}, ${health}, ${description}`),
    failing: summaryOf(assessment).failing,
    found: (target: ObjectRef) => outline(assessment.report(target).findings),
  };
}

test('a node that is down has a row and counts, and its victims point at it', () => {
  const lost = { type: 'Ready', status: 'Unknown', message: 'Kubelet stopped posting node status.' };
  const node = { kind: 'Node', metadata: { name: 'n1' }, status: { conditions: [lost] } };
  const { rows, failing, found } = look([node, ...stuck(), pod('api-r2-a', { ...running(), ready: false })]);
  expect(rows).toEqual([
    'n1, error, n1 is not ready · Node',
    'prod, error, 1 of 1 failing',
    'api, error, waiting on node n1 · 0/1 ready',
  ]);
  expect(failing).toBe(2);
  expect(found({ kind: 'Node', name: 'n1' })).toEqual([
    'error node.not-ready Node/n1',
    '→ error rollout.stalled Deployment/api',
  ]);
});

test('a root in a visited namespace is pointed at and opens, and nothing there is a row', async () => {
  const noImage = waiting('ErrImageNeverPull', 'Container image "db:9" is not present with pull policy of Never');
  const lone = (name: string) => pod(name, noImage, { meta: { ownerReferences: [], labels: { app: name } }, ip: '' });
  const { assessment, rows, failing, found } = look(
    [
      ...stuck(),
      pod('api-r2-a', crashLooping(exited(1)), { container: { env: [{ name: 'DB_HOST', value: 'db.data:5432' }] } }),
      ...inNamespace('data', [service('db'), lone('db'), lone('bystander')]),
    ],
    logOf('api-r2-a', 'FATAL dial tcp db.data:5432: connect: connection refused'),
  );
  expect(rows).toEqual(['prod, error, 1 of 1 failing', 'api, error, waiting on db · 0/1 ready']);
  expect(failing).toBe(1);
  expect(found(CLUSTER).join()).toMatch(/^error image.not-found Pod\/db,(?!.*bystander)/);
  expect(widerChoices(assessment).map((choice) => choice.object.name)).toEqual(['cluster', NS]);
  const [proof] = diagnosisView(assessment, API).chains[0][0].evidence;
  expect((await documentOf(assessment, proof.origin!)).text).toContain('namespace: data');
});

test('a Service that waits on its namesake says which kind that is', () => {
  const noImage = waiting('ErrImageNeverPull', 'Container image "db:9" is not present with pull policy of Never');
  const db = pod('db', noImage, { meta: { ownerReferences: [], labels: { app: 'db' } }, ip: '' });
  const { rows } = look(
    [...stuck(), service('db'), db, pod('api-r2-a', crashLooping(exited(1)))],
    logOf('api-r2-a', 'FATAL dial tcp db:5432: connect: connection refused'),
  );
  expect(rows).toContain('db, error, waiting on Pod db · Service');
});

test('a Service that fails its callers has a row, and counts', () => {
  const { rows, failing } = look(
    [...stuck(), service('db'), pod('api-r2-a', crashLooping(exited(1)))],
    logOf('api-r2-a', 'FATAL dial tcp db:5432: connect: connection refused'),
  );
  expect(rows).toEqual([
    'prod, error, 2 of 2 failing',
    'api, error, waiting on Service db · 0/1 ready',
    expect.stringMatching(/^db, error, .* · Service$/),
  ]);
  expect(failing).toBe(2);
});

test('a selector that misses is found from the Service and from the workload, and not from another Service', () => {
  const { found } = look([...settled(), pod('api-r2-a', running(), labelled), service('api', 'apii'), service('mail')]);
  for (const target of [SERVICE, API]) expect(found(target)[0]).toBe('error service.selector-mismatch Deployment/api');
  expect(found({ ...SERVICE, name: 'mail' })).toEqual([]);
});

test('a wide target with no fault says how far that holds', () => {
  const { assessment } = look([...settled(), pod('api-r2-a', running(), labelled), service('api')]);
  const verdicts = [SERVICE, CLUSTER, { ...SERVICE, name: 'gone' }, { kind: 'Namespace', name: 'other' }]
    .map((target) => diagnosisView(assessment, target))
    .map(({ health, verdict }) => `${health}: ${verdict}`);
  expect(verdicts).toEqual([
    'healthy: No fault found in Service api.',
    'unknown: No fault found in ctx, as far as prod can show.',
    'unknown: Service gone does not exist.',
    'unknown: Namespace other is outside what is being read.',
  ]);
});

test.each([
  ['cannot use 25 workers', true],
  ['cannot bind port 8250', false],
])('a changed value is tied to "%s": %s', (line, isTied) => {
  const workers = (value: string) => ({ env: [{ name: 'WORKERS', value }] });
  const { assessment } = look(
    [
      deployment(),
      replicaSet(1, 1, workers('4')),
      replicaSet(2, 0, workers('25')),
      pod('api-r2-a', crashLooping(exited(1))),
    ],
    logOf('api-r2-a', `FATAL ${line}`),
  );
  const [change] = diagnosisView(assessment, API).changes!.items;
  expect([change.label, change.quotedBy?.text]).toEqual(['WORKERS', isTied ? `FATAL ${line}` : undefined]);
});

test('ControllerRevisions are asked for only once a changed workload has a problem', () => {
  const asked = (state: object, ready: number) => {
    const counts = { observedGeneration: 2, replicas: 1, updatedReplicas: 1, readyReplicas: ready };
    const set = object('StatefulSet', 'db', { replicas: 1 }, counts, { generation: 2 });
    const { diagnosis } = diagnose([set, pod('db-0', state, { meta: ownedBy('StatefulSet', 'db') })]);
    return diagnosis.needs({}).some((need) => need.type === 'list' && need.kind === 'ControllerRevision');
  };
  expect([asked(running(), 1), asked(crashLooping(exited(1)), 0)]).toEqual([false, true]);
});

test('a failed deployer pod of an earlier OpenShift rollout is history', () => {
  const meta = { ownerReferences: [], labels: { 'openshift.io/deployer-pod-for.name': 'web-1' } };
  const deployer = pod(
    'web-1-deploy',
    { state: exited(1) },
    { meta, spec: { restartPolicy: 'Never' }, status: { phase: 'Failed' } },
  );
  const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
  const { rows } = look([
    object('DeploymentConfig', 'web', { replicas: 1 }, counts),
    object('ReplicationController', 'web-1', { replicas: 0 }, {}, ownedBy('DeploymentConfig', 'web')),
    deployer,
  ]);
  expect(rows).toEqual(['prod, healthy, ', 'web, healthy, 1/1 ready']);
});

test('JSON links each finding to its entry', () => {
  const { findings } = diagnose([...stuck(), pod('api-r2-a', crashLooping(exited(1)))]);
  expect(reportJson({ findings, gaps: [] }).findings).toMatchObject([
    { docs: 'docs/causes.md#containercrash' },
    { docs: 'docs/causes.md#rolloutstalled' },
  ]);
});

test.each([
  ['Deployment', true],
  ['Node', false],
])('a denied list of %ss makes the summary partial: %s', (denied, isPartial) => {
  const coverage = KINDS.map(({ kind }) => ({
    kind,
    state: kind === denied ? ('denied' as const) : ('complete' as const),
  }));
  const source = recordedSource({ ...emptyRecording({}), coverage }, 'ctx');
  expect(summaryOf(new Assessment(source))).toMatchObject({ failing: 0, isPartial });
});

test('only an unfinished rollout is said to be really stuck', async () => {
  // The demo's watches stall.
  const demo = await readRecording('media/demo.json.gz');
  const answer = (target: ObjectRef, objects: any[]) => {
    const coverage = KINDS.map(({ kind }) => ({ kind, state: 'complete' as const }));
    const recording = { ...demo, scope: {}, savedAt: ago(0), coverage, objects, answers: [] };
    const { health, streams } = diagnosisView(new Assessment(recordedSource(recording, 'ctx')), target);
    return `${health}: ${streams?.answer.split(',')[0]}`;
  };
  const crashing = crashLooping(exited(1));
  const killedBefore = {
    ...running(60),
    restartCount: 3,
    lastState: { terminated: { reason: 'OOMKilled', exitCode: 137, startedAt: ago(200), finishedAt: ago(70) } },
  };
  expect([
    answer(API, [...stuck(), pod('a', crashing)]),
    answer(API, [...settled(), pod('a', killedBefore)]),
    answer({ kind: 'Pod', namespace: NS, name: 'a' }, [pod('a', crashing, { meta: { ownerReferences: [] } })]),
  ]).toEqual(['error: It is really stuck', 'error: The fault is real', 'error: The fault is real']);
});
