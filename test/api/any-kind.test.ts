import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { diagnose, type DiagnoseRequest } from '../../src/app/diagnose';
import { KINDS as WATCHED } from '../../src/core/kinds/index';
import { reportJson } from '../../src/core/report/json';
import { STREAMS_ID } from '../../src/protocol/tree';
import { outline } from '../harness/cli';
import { customObject, installKinds, removeKinds, type CustomKind } from '../harness/custom-kinds';
import { explore } from '../harness/explorer';
import { attachLab } from '../harness/lab/lab';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const namespace = 'any-kind';
const soon = { timeout: 20_000, interval: 100 };
const PASSWORD = 'walnut-harbour';
const QUEUE: CustomKind = { group: 'mq.example.com', kind: 'Queue', versions: ['v1beta1', 'v2'], shortNames: ['qu'] };
const NAMESAKE: CustomKind = { group: 'work.example.com', kind: 'Queue' };
const BROKER: CustomKind = { group: 'mq.example.com', kind: 'Broker' };
const CLUSTER: CustomKind = { group: 'fleet.example.com', kind: 'Cluster', scope: 'Cluster' };
const JOB: CustomKind = { group: 'work.example.com', kind: 'Job' };
const KINDS = [QUEUE, NAMESAKE, BROKER, CLUSTER, JOB];
const CHAIN = ['error object.unhealthy Broker/main', '→ error object.unhealthy Queue/orders'];
const OF_JOB = ['error object.unhealthy Job.work.example.com/train'];
const OF_CLUSTER = ['error object.unhealthy Cluster/edge'];
const recording = join(lab.stateDir, 'any-kind.json');

async function report(target: string | undefined, request: DiagnoseRequest = { namespace }) {
  const [kind, name] = target?.split('/') ?? [];
  const result = await diagnose({ ...request, target: target ? { kind, name } : undefined });
  const { findings, gaps }: any = reportJson(result.report);
  return { findings: outline(findings), gaps };
}

beforeAll(async () => {
  const [stage, other] = await Promise.all([
    Stage.create(lab, namespace),
    Stage.create(lab, 'brokers'),
    installKinds(lab, ...KINDS),
  ]);
  const spec = { brokerRef: { kind: 'Broker', namespace: 'brokers', name: 'main' }, login: { phrase: PASSWORD } };
  await Promise.all([
    stage.apply(
      customObject(QUEUE, 'orders', 'cannot reach the broker', spec),
      customObject(NAMESAKE, 'idle'),
      customObject(JOB, 'train', 'no such data set'),
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { phrase: PASSWORD } },
    ),
    other.apply(customObject(BROKER, 'main', 'the disk is corrupt')),
    lab.apply(customObject(CLUSTER, 'edge', 'the agent cannot register')),
  ]);
  await diagnose({ allNamespaces: true, save: recording });
});
afterAll(() =>
  Promise.all([removeKinds(lab, ...KINDS), lab.deleteNamespace(namespace), lab.deleteNamespace('brokers')]),
);

test.each([
  ['qu/orders', CHAIN],
  ['Queue.mq/orders', CHAIN],
  ['queues.v1beta1.mq.example.com/orders', CHAIN],
  ['queue.work.example.com/idle', []],
  ['jobs.work.example.com/train', OF_JOB],
  ['cluster/edge', OF_CLUSTER],
])('%s is a target, live and in a recording', async (target, findings) => {
  expect(await report(target)).toEqual({ findings, gaps: [] });
  expect(await report(target, { recording })).toEqual({ findings, gaps: [] });
});

test.each(['sa/default', 'secret/db', 'priorityclass/system-node-critical'])('so is %s', async (target) => {
  expect(await report(target)).toEqual({ findings: [], gaps: [] });
});

test.each([
  ['queue.work.example.com/orders', 'There is no Queue "orders" in namespace any-kind'],
  ['job/train', 'There is no Job "train" in namespace any-kind'],
  ['ing/web', 'There is no Ingress "web" in namespace any-kind'],
  ['podtemplate/web', 'There is no PodTemplate "web" in namespace any-kind'],
  ['secret/bd', 'There is no Secret "bd" in namespace any-kind'],
  ['cluster/egde', 'There is no Cluster "egde"'],
  ['qeue/orders', 'The cluster has no kind "qeue"'],
])('%s is refused', async (target, message) => {
  await expect(report(target)).rejects.toThrow(message);
});

test('a namespace and the cluster are diagnosed with their custom resources, which have no events', async () => {
  expect((await report(undefined)).findings.sort()).toEqual([...CHAIN, ...OF_JOB].sort());
  expect((await report(undefined, { recording })).findings).toEqual(
    expect.arrayContaining([...CHAIN, ...OF_JOB, ...OF_CLUSTER]),
  );
});

test('a recording holds neither a custom spec nor a Secret’s value', async () => {
  const save = join(lab.stateDir, 'secret.json');
  await report('secret/db', { namespace, save });
  const saved = readFileSync(save, 'utf8');
  expect(JSON.parse(saved).objects).toContainEqual({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'db', namespace },
  });
  expect(saved).toContain('brokerRef');
  expect(saved).not.toContain(PASSWORD);
});

test('denied kinds are one gap', async () => {
  const resources = WATCHED.map(({ plural }) => plural);
  const kubeconfig = await reader(lab, { user: 'no-custom', namespace, resources, everywhere: true });
  expect(await report(undefined, { kubeconfig })).toEqual({
    findings: OF_JOB,
    gaps: ['Could not list brokers and queues: forbidden'],
  });
});

test('an object has a row while it has a problem, and only kinds with objects are watched', async () => {
  const { explorer, rows, panel } = await explore({
    type: 'cluster',
    kubeconfig: lab.kubeconfig,
    namespaces: [namespace],
  });
  const ofJob = 'train, error, ReconcileFailed · Job.work.example.com';
  await expect.poll(rows, soon).toEqual(['orders, error, waiting on main · Queue', ofJob]);
  expect(explorer.rows(STREAMS_ID).map(({ label }) => label)).not.toContain(`brokers in ${namespace}`);
  const object = { kind: 'Queue', group: QUEUE.group, namespace, name: 'orders' };
  expect(panel(object).verdict).toContain('the disk is corrupt');
  const { text } = await explorer.document({ type: 'field', object, path: [] });
  expect([text.includes('cannot reach the broker'), text.includes(PASSWORD)]).toEqual([true, false]);

  await new Stage(lab, namespace).apply(customObject(QUEUE, 'orders'));
  await expect.poll(rows, soon).toEqual([ofJob]);
  expect(panel(object).verdict).toBe('orders is healthy.');
});
