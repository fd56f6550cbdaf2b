import { afterAll, beforeAll, test } from 'vitest';
import { LiveSource } from '../../src/app/live-source';
import { Assessment } from '../../src/app/views/assessment';
import { streamRows } from '../../src/app/views/streams';
import { resolveEndpoint } from '../../src/cluster/auth/kubeconfig';
import { attachLab } from '../harness/lab/lab';
import { send } from '../harness/lab/requests';
import { startLifetimeRelay, startNginx, type Route } from '../harness/lab/routes';
import { deployment } from '../harness/manifests';
import { isAbout, probeStage } from '../harness/probing';
import { soundNginx } from '../harness/routes';

const lab = attachLab();
const soon = { timeout: 60_000, interval: 250 };
const sources: LiveSource[] = [];
let stage: Awaited<ReturnType<typeof probeStage>>;

beforeAll(async () => {
  stage = await probeStage(lab, 'passive', ['*']);
});
afterAll(async () => {
  for (const source of sources) source.close();
  await stage.stop();
  await lab.deleteNamespace('passive');
});

function explore(route: Route) {
  const source = new LiveSource(resolveEndpoint({ kubeconfig: stage.kubeconfigFor(route) }), ['passive'], () => {});
  sources.push(source);
  const look = () => new Assessment(source);
  const faults = () =>
    look().diagnosis.findings.filter(({ route: context, severity }) => context && severity !== 'info');
  return { source, look, faults, causes: () => faults().map(({ cause }) => cause) };
}

test.concurrent('steady cuts become a finding without anyone asking, and the tree stays live', async ({ expect }) => {
  const { source, look, faults, causes } = explore(await soundNginx(lab, { location: 'proxy_read_timeout 4s;' }));
  await expect.poll(causes, soon).toEqual(['stream.idle-timeout']);
  expect(faults()[0].measured!.seconds).toSatisfy(isAbout(4));
  expect([source.contact().state, look().world.observations.probes]).toEqual(['live', []]);
  const rows = streamRows(look()).map(({ label, description }) => `${label}: ${description}`);
  expect(rows[0]).toMatch(/^quiet watches are cut at [34]/);
  expect(rows).toContainEqual(expect.stringMatching(/^cronjobs in passive: .* · [1-9]\d* reconnects?$/));
});

test.concurrent('a watch that is busy and still cut shows a fixed lifetime', async ({ expect }) => {
  const { causes } = explore(await startLifetimeRelay(lab, 6));
  let changes = 0;
  const churn = async () => {
    const metadata = { annotations: { n: `${changes++}` } };
    await send(lab, 'PATCH', '/api/v1/namespaces/passive/pods/sample', { metadata });
    return causes();
  };
  await expect.poll(churn, { ...soon, interval: 1000 }).toEqual(['stream.max-lifetime']);
});

test.concurrent('behind a buffering proxy it says so, and still follows the cluster', async ({ expect }) => {
  const { source, look, causes } = explore(await startNginx(lab, {}));
  await expect.poll(causes, soon).toEqual(['stream.buffered']);
  await lab.apply({ ...deployment('new', { replicas: 0 }), metadata: { name: 'new', namespace: 'passive' } });
  await expect.poll(() => look().world.workloads.map(({ ref }) => ref.name), { timeout: 20_000 }).toEqual(['new']);
  expect(source.contact().state).toBe('live');
});
