import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { resolveEndpoint } from '../../src/cluster/auth/kubeconfig';
import { resourcePath } from '../../src/cluster/collection';
import { ApiClient } from '../../src/cluster/http/client';
import { ALL_KINDS, definitionOf } from '../../src/core/kinds/index';
import { ROOT_ID } from '../../src/protocol/tree';
import { diagnoseJson } from '../harness/cli';
import { explore } from '../harness/explorer';
import { startTap } from '../harness/faults/tap';
import { attachLab } from '../harness/lab/lab';
import { send } from '../harness/lab/requests';
import { tokenKubeconfig } from '../harness/lab/routes';
import { checkout } from '../harness/lab/system/paths';
import { waitFor } from '../harness/lab/wait';
import { deployment, IMAGE, pod, quota } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const namespace = 'permissions';
const soon = { timeout: 30_000, interval: 200 };
const CRASHING = Array.from({ length: 12 }, (_, index) => `crash-${index}`);
const CAUSES = ['admission.quota', 'config.missing-secret', 'container.crash'];
const UNREAD = [
  'Could not list apiservices: forbidden',
  'Could not list events in permissions: forbidden',
  'Could not list nodes: forbidden',
  'Could not list the names of Secrets in permissions: forbidden',
];
const causesOf = (findings: any[]) =>
  [
    ...new Set(
      findings.filter(({ severity, causedBy }) => severity === 'error' && !causedBy).map(({ cause }) => cause),
    ),
  ].sort((a, b) => a.localeCompare(b));
const clientOf = (kubeconfig: string) => {
  const client = new ApiClient(resolveEndpoint({ kubeconfig }));
  onTestFinished(() => client.disconnect());
  return client;
};

/** No scheduler takes these pods, so their status stays as it is written, with or without a node. */
async function failingPod(stage: Stage, name: string, status: object, container?: object) {
  await stage.apply(pod(name, { container, pod: { schedulerName: 'none' } }));
  const containerStatuses = [{ name: 'app', image: IMAGE, imageID: '', ready: false, restartCount: 0, ...status }];
  await send(lab, 'PATCH', `/api/v1/namespaces/${namespace}/pods/${name}/status`, {
    status: { phase: 'Running', containerStatuses },
  });
}

beforeAll(async () => {
  const stage = await Stage.create(lab, namespace);
  const finishedAt = new Date().toISOString();
  const crashed = {
    restartCount: 3,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated: { exitCode: 1, reason: 'Error', startedAt: finishedAt, finishedAt } },
  };
  const waiting = { reason: 'CreateContainerConfigError', message: 'secret "db" not found' };
  await Promise.all([
    ...CRASHING.map((name) => failingPod(stage, name, crashed)),
    failingPod(stage, 'needs-secret', { state: { waiting } }, { envFrom: [{ secretRef: { name: 'db' } }] }),
  ]);
  await stage.apply(quota('full', { pods: '1' }));
  await waitFor('the quota to count', async () => (await stage.get('quota', 'full')).status?.used);
  await stage.apply(deployment('web'));
  await waitFor('the refusal', async () => JSON.stringify(await stage.get('deploy', 'web')).includes('exceeded quota'));
});
afterAll(() => lab.deleteNamespace(namespace));

/** May read workloads, and no namespaces, nodes, events, logs or Secrets. */
async function member() {
  const tap = await startTap(lab);
  onTestFinished(tap.stop);
  const resources = [
    'pods',
    'deployments',
    'replicasets',
    'statefulsets',
    'daemonsets',
    'jobs',
    'cronjobs',
    'resourcequotas',
    'services',
    'endpointslices',
    'persistentvolumeclaims',
    'ingresses',
    'horizontalpodautoscalers',
    'poddisruptionbudgets',
  ];
  const kubeconfig = await tokenKubeconfig(lab, {
    namespace,
    routes: { lab: tap.url },
    resources,
    verbs: ['get', 'list', 'watch'],
  });
  /** How often each resource of the namespace or the cluster was denied. */
  const denials = () => {
    const counts: Record<string, number> = {};
    for (const { path } of tap.requests.filter(({ status }) => status === 403)) {
      const resource = path.replace(/\?.*/, '').replace(/.*\/log$/, 'log');
      counts[resource] = (counts[resource] ?? 0) + 1;
    }
    const { log = 0, ...others } = counts;
    return { log, others };
  };
  return { kubeconfig, denials };
}

test('with few permissions the CLI diagnoses, lists what it could not read, and asks for it once', async () => {
  const { kubeconfig, denials } = await member();
  const { code, findings, gaps } = await diagnoseJson('--kubeconfig', kubeconfig);
  expect([code, causesOf(findings)]).toEqual([1, CAUSES]);
  const logs = CRASHING.map((name) => `Could not read the log of ${name}/app: forbidden`);
  expect(gaps).toEqual(expect.arrayContaining([...UNREAD, ...logs]));
  expect(new Set(Object.values(denials().others))).toEqual(new Set([1]));
  expect(denials().log).toBeLessThanOrEqual(4);
});

test('with few permissions the tree diagnoses, lists what it could not read, and does not ask on and on', async () => {
  const { kubeconfig, denials } = await member();
  const started = Date.now();
  const { explorer, rows, panel } = await explore({ type: 'cluster', kubeconfig, namespaces: [] });
  const unread = () => explorer.rows(ROOT_ID)[0].hover?.lines.map(({ text }) => text);
  await expect.poll(unread, soon).toEqual(expect.arrayContaining([...UNREAD, 'Could not list namespaces: forbidden']));
  expect(rows()).toEqual(
    expect.arrayContaining([
      'Cannot list Events, unknown, ask for access',
      'web, error, quota full · 0/1 ready',
      expect.stringMatching(/^crash-0, error, /),
      expect.stringMatching(/^needs-secret, error, /),
    ]),
  );
  expect(JSON.stringify(panel({ kind: 'Pod', namespace, name: 'crash-11' }))).toContain(UNREAD[1]);

  // The rules run again with each heartbeat, and ask again for all that they lack.
  await sleep(9000);
  const { log, others } = denials();
  const minutes = Math.floor((Date.now() - started) / 60_000);
  expect(log).toBeLessThanOrEqual(4);
  expect(others['/api/v1/namespaces/permissions/secrets']).toBe(1);
  const { '/api/v1/pods': ofAllPods, ...rest } = others;
  expect(ofAllPods).toBeLessThanOrEqual(2 + minutes);
  expect(Math.max(...Object.values(rest))).toBeLessThanOrEqual(1 + minutes);
});

test('the manifests of docs/rbac.md give every read that a diagnosis makes, but for Secrets', async () => {
  const page = readFileSync(join(checkout, 'docs/rbac.md'), 'utf8').replaceAll(
    'namespace: shop',
    `namespace: ${namespace}`,
  );
  const [inNamespace, outside] = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
  const kubeconfig = await lab.userKubeconfig({ user: 'jane', namespace });
  const client = clientOf(kubeconfig);
  const denied = async () => {
    const kinds = await Promise.all(
      ALL_KINDS.map(async (kind) => {
        const path = resourcePath(kind, kind.namespaced ? namespace : undefined);
        const reads = [
          `${path}?limit=1`,
          `${path}/none`,
          ...(definitionOf(kind.kind)?.load === 'on-demand' ? [] : [`${path}?watch=true&timeoutSeconds=1`]),
        ];
        const statuses = await Promise.all(reads.map((read) => client.text(read).catch(({ status }) => status)));
        return statuses.includes(403) ? [kind.kind] : [];
      }),
    );
    return kinds.flat();
  };
  const deniedGaps = async () => {
    const { findings, gaps } = await diagnoseJson('--kubeconfig', kubeconfig);
    expect(causesOf(findings)).toEqual(CAUSES);
    return gaps.filter((gap: string) => gap.endsWith('forbidden')).sort();
  };

  await lab.kubectl(['apply', '-f', '-'], { input: inNamespace });
  const clusterWide = ALL_KINDS.filter(({ namespaced }) => !namespaced);
  await expect.poll(denied, soon).toEqual(clusterWide.map(({ kind }) => kind));
  expect(await deniedGaps()).toEqual([UNREAD[0], UNREAD[2], UNREAD[3]]);

  await lab.kubectl(['apply', '-f', '-'], { input: outside });
  onTestFinished(() => lab.kubectl(['delete', '-f', '-'], { input: outside }).then(() => {}));
  await expect.poll(denied, soon).toEqual([]);
  expect(await deniedGaps()).toEqual([UNREAD[3]]);
  const verbs = parseAllDocuments(`${inNamespace}---\n${outside}`).flatMap(
    (each) => each.toJS().rules?.flatMap((rule: any) => rule.verbs) ?? [],
  );
  expect(new Set(verbs)).toEqual(new Set(['get', 'list', 'watch']));
});
