import { afterAll, beforeAll, expect, test } from 'vitest';
import { CLUSTER } from '../../src/core/model/ref';
import { diagnoseJson, outline, watchglass } from '../harness/cli';
import { explore } from '../harness/explorer';
import { attachLab } from '../harness/lab/lab';
import { daemonSet, HTTP_PROBE, IMAGE, statefulSet } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const NS = 'targets';
const soon = { timeout: 60_000, interval: 1000 };
const MISSING = `${lab.registry}/app:2`;
const PASSWORD = 'quince-Harbour-9921';
let stage: Stage;

const workloads = (image: string) => {
  const options = { env: { DB_PASSWORD: PASSWORD }, container: { image, readinessProbe: HTTP_PROBE } };
  return [statefulSet('db', options), daemonSet('agent', options)];
};
const stuck = (subject: string) => [`error image.not-found ${subject}`, `→ error rollout.stalled ${subject}`];
/** Leaves out what the Service suffers, and other tests' pods on the node. */
const diagnosed = async (...args: string[]) =>
  outline((await diagnoseJson(...args)).findings).filter((line) => /Set\/(?:db|agent)$/.test(line));

beforeAll(async () => {
  stage = await Stage.create(lab, NS);
  await stage.rollOut(...workloads(IMAGE));
  const spec = { selector: { app: 'db' }, ports: [{ port: 8080 }] };
  await stage.apply(...workloads(MISSING), { apiVersion: 'v1', kind: 'Service', metadata: { name: 'store' }, spec });
});
afterAll(() => lab.deleteNamespace(NS));

test('a namespace, a Service and a node each cover their own workloads', async () => {
  const both = [...stuck('DaemonSet/agent'), ...stuck('StatefulSet/db')].sort();
  await expect.poll(async () => (await diagnosed(`ns/${NS}`)).sort(), soon).toEqual(both);
  expect(await diagnosed('svc/store', '-n', NS)).toEqual(stuck('StatefulSet/db'));
  expect(await diagnosed('svc/kubernetes')).toEqual([]);
  expect((await diagnosed(`node/${lab.nodeName}`)).sort()).toEqual([
    'error image.not-found DaemonSet/agent',
    'error image.not-found StatefulSet/db',
  ]);
  expect(await watchglass(['diagnose', 'node/nowhere'])).toMatchObject({
    code: 2,
    stderr: 'watchglass: There is no Node "nowhere"\n',
  });
});

test('the panel tells what changed in a StatefulSet, and its two templates are masked', async () => {
  const { explorer, panel } = await explore({ type: 'cluster', kubeconfig: lab.kubeconfig, namespaces: [NS] });
  const service = { kind: 'Service', namespace: NS, name: 'store' };
  await expect.poll(() => panel(service).changes?.title, soon).toBe('What changed in db from revision 1 to 2');
  expect(panel(service).changes?.items).toMatchObject([{ label: 'image', before: IMAGE, after: MISSING }]);
  expect(panel(CLUSTER).impact).toBe('This is the first of 2 separate faults.');

  const { before, after } = await explorer.revisionDiff({ kind: 'StatefulSet', namespace: NS, name: 'db' });
  expect(before.text).toContain('value: "[redacted-1]"');
  expect(before.text).not.toContain(PASSWORD);
  expect(after.text).toBe(before.text.replace(IMAGE, MISSING));
});

test('the roll-backs that are offered fix a DaemonSet and a StatefulSet', async () => {
  const rollBackOf = async (target: string) =>
    (await diagnoseJson(target, '-n', NS)).findings[0].fixes.find(({ title }: any) => title.startsWith('Roll back'));
  const [agent, db] = await Promise.all([rollBackOf('ds/agent'), rollBackOf('sts/db')]);
  await lab.kubectl(agent.command.slice(1));
  for (const command of db.commands) await lab.kubectl(command.slice(1));
  await Promise.all(
    ['ds/agent', 'sts/db'].map((target) => stage.kubectl('rollout', 'status', target, '--timeout=60s')),
  );
  await expect.poll(() => diagnosed(`ns/${NS}`), soon).toEqual([]);
});
