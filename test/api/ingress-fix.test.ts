// The lab has real nginx and no ingress controller. The stand-in here does the one thing that the fix relies on: it
// writes an Ingress's read timeout into nginx's configuration, and reloads.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, test, type TestContext } from 'vitest';
import { probe } from '../../src/app/stream-probe/probe';
import { watchglass } from '../harness/cli';
import { openPanel } from '../harness/fixing';
import { attachLab } from '../harness/lab/lab';
import { deployment } from '../harness/manifests';
import { soundNginx } from '../harness/routes';
import { tokenKubeconfig } from '../harness/lab/routes';

const lab = attachLab();
const NS = 'ingress-fix';
const TIMEOUT = 'nginx.ingress.kubernetes.io/proxy-read-timeout';
const DURATION = 9;
const networking = { apiVersion: 'networking.k8s.io/v1' };

beforeAll(async () => {
  await lab.namespace(NS);
  await lab.apply(
    { ...networking, kind: 'IngressClass', metadata: { name: NS }, spec: { controller: 'k8s.io/ingress-nginx' } },
    { ...deployment('web', { replicas: 0 }), metadata: { name: 'web', namespace: NS } },
  );
  await lab.kubectl([
    'create',
    'clusterrolebinding',
    NS,
    '--clusterrole=cluster-admin',
    `--group=system:serviceaccounts:${NS}`,
  ]);
});
afterAll(async () => {
  await lab.kubectl(['delete', 'ingressclass,clusterrolebinding', NS]);
  await lab.deleteNamespace(NS);
});

/** The API server at https://localhost:PORT/NAME, behind an Ingress that cuts quiet watches after 4 s. */
async function behindIngress(name: string, { onTestFinished }: TestContext) {
  const backend = { service: { name: 'kubernetes', port: { number: 443 } } };
  const rules = [{ host: 'localhost', http: { paths: [{ path: `/${name}`, pathType: 'Prefix', backend }] } }];
  const metadata = { name, namespace: NS, annotations: { [TIMEOUT]: '4' } };
  await lab.apply({ ...networking, kind: 'Ingress', metadata, spec: { ingressClassName: NS, rules } });
  const file = join(lab.stateDir, `${NS}-${name}.conf`);
  const render = async () => {
    const { annotations } = (await lab.get(['ingress', name, '-n', NS])).metadata;
    await writeFile(file, `proxy_read_timeout ${annotations[TIMEOUT]}s;`);
  };
  await render();
  const nginx = await soundNginx(lab, {
    location: `include ${JSON.stringify(file)}; rewrite ^/${name}(/.*)$ $1 break;`,
  });
  onTestFinished(() => nginx.stop());
  const url = `${nginx.url.replace('127.0.0.1', 'localhost')}/${name}`;
  const kubeconfig = await tokenKubeconfig(lab, { namespace: NS, routes: { [name]: url } });
  async function reconcile() {
    await render();
    // For a moment the old worker still takes connections, and then drops them, which a probe would rightly report.
    await nginx.reloadFully();
  }
  return { kubeconfig, reconcile };
}

test.concurrent('the command that a probe gives ends the cuts', { tags: 'slow' }, async (context) => {
  const { expect } = context;
  const { kubeconfig, reconcile } = await behindIngress('by-command', context);
  const probed = async () =>
    JSON.parse((await watchglass(['probe', '--json', `--duration=${DURATION}s`, '--kubeconfig', kubeconfig])).stdout);
  const [{ cause, fixes }] = (await probed()).findings;
  expect([cause, fixes[0].title]).toEqual([
    'stream.idle-timeout',
    'Raise the proxy timeouts of Ingress by-command to an hour',
  ]);
  await lab.kubectl(fixes[0].command.slice(1));
  await reconcile();
  expect((await probed()).findings).toEqual([]);
});

test.concurrent('the panel calls it recovered only once a new watch has outlived the old limit', async (context) => {
  const { expect, onTestFinished } = context;
  const { kubeconfig, reconcile } = await behindIngress('by-panel', context);
  const target = { kind: 'Deployment', namespace: NS, name: 'web' };
  const panel = await openPanel(target, onTestFinished, { type: 'cluster', kubeconfig, namespaces: [NS] });
  const fix = await panel.until('the fix', ({ streams }) =>
    streams?.timing.groups.flatMap(({ verdict }) => verdict?.fixes ?? []).find(({ canApply }) => canApply),
  );
  const preview = await panel.preview({ type: 'fix', id: fix.id });
  expect(preview.changes[0].lines).toContainEqual({ type: 'added', text: `    ${TIMEOUT}: "3600"` });
  expect(await panel.apply()).toBeUndefined();

  // The controller has not reloaded yet, so the annotation alone does not help.
  expect((await panel.reaches('failed', 60_000)).text).toMatch(/still cut after [34]/);
  expect(panel.states).toEqual(['applied', 'failed']);

  await reconcile();
  const { world } = await probe({ kubeconfig, durationSeconds: DURATION }, new AbortController().signal, () => {});
  panel.explorer.keepProbes(world.observations.probes);
  expect((await panel.reaches('recovered', 40_000)).text).toMatch(/was quiet for/);
  const causes = () => panel.view().streams?.timing.groups.flatMap(({ verdict }) => verdict?.cause ?? []);
  await expect.poll(causes, { timeout: 30_000 }).toEqual([]);
});
