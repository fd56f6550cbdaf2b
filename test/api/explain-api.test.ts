// Real kubectl against a real API server, each fault caused for real, and its output explained.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { explainText } from '../../src/core/engine/explain';
import { outline } from '../harness/cli';
import { attachLab, type Lab } from '../harness/lab/lab';
import { startControlPlane, type ControlPlane } from '../harness/lab/routes/control-plane';
import { freePorts } from '../harness/lab/system/ports';
import { waitFor } from '../harness/lab/wait';

// A broken APIService or webhook would harm every other test of the shared server.
let plane: ControlPlane;
let lab: Lab;

beforeAll(async () => {
  plane = await startControlPlane(attachLab(), { servers: 1 });
  lab = plane.lab;
});
afterAll(() => plane?.stop());

async function explained(args: string[], input?: object) {
  const { stderr } = await lab.kubectl(args, { check: false, input: input && JSON.stringify(input) });
  const { findings } = explainText(stderr).report;
  return { stderr, first: findings[0], outline: outline(findings) };
}

/** The administrator's kubeconfig, with other settings for its cluster, or with another user. */
function altered({ cluster = {}, user }: { cluster?: object; user?: object }): string {
  const config = parse(readFileSync(lab.kubeconfig, 'utf8'));
  Object.assign(config.clusters[0].cluster, cluster);
  if (user) config.users[0].user = user;
  const file = join(lab.stateDir, `${randomUUID()}.kubeconfig`);
  writeFileSync(file, stringify(config));
  return `--kubeconfig=${file}`;
}

const plugin = (command: string, version = 'v1') => ({
  exec: { apiVersion: `client.authentication.k8s.io/${version}`, command, interactiveMode: 'Never' },
});

test.each([
  ['api.tls-untrusted', { cluster: { 'certificate-authority-data': undefined } }],
  ['api.tls-name-mismatch', { cluster: { 'tls-server-name': 'elsewhere.invalid' } }],
  ['api.unauthorized', { user: { token: 'not-a-token' } }],
  ['api.credential-plugin', { user: plugin('no-such-plugin') }],
  ['api.credential-plugin', { user: plugin('false') }],
  ['api.credential-plugin', { user: plugin('true', 'v1alpha1') }],
])('%s from a kubeconfig with %j', async (cause, changes) => {
  expect((await explained([altered(changes), 'get', 'pods'])).outline).toEqual([`error ${cause}`]);
});

test('a port on which nothing listens', async () => {
  const [port] = await freePorts(1);
  const { outline } = await explained([`--server=https://127.0.0.1:${port}`, 'get', 'pods']);
  expect(outline).toEqual(['error api.unreachable']);
});

test('a context that does not exist', async () => {
  expect((await explained(['--context=gone', 'get', 'pods'])).outline).toEqual(['error api.no-kubeconfig']);
});

test('the role that is offered for a 403 fixes it, and grants no more', async () => {
  const robot = '--as=system:serviceaccount:default:robot';
  const { outline, first } = await explained([robot, 'get', 'deployments']);
  expect(outline).toEqual(['error api.forbidden']);
  await lab.kubectl(['apply', '-f', '-'], { input: first?.fixes[0]?.settings });
  await waitFor('the role to take effect', () => lab.kubectl([robot, 'get', 'deployments']));
  expect((await explained([robot, 'get', 'deployments', '-A'])).outline).toEqual(['error api.forbidden']);
});

test('a version that was removed', async () => {
  const cronJob = { apiVersion: 'batch/v1beta1', kind: 'CronJob', metadata: { name: 'nightly' } };
  const { outline, first } = await explained(['apply', '-f', '-'], cronJob);
  expect(outline).toEqual(['error api.version-removed']);
  expect(first?.summary).toBe('Kubernetes 1.25 stopped serving CronJob in batch/v1beta1; use batch/v1.');
});

test('a node whose kubelet does not listen', async () => {
  const [Port] = await freePorts(1);
  const status = {
    addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
    daemonEndpoints: { kubeletEndpoint: { Port } },
  };
  const spec = { nodeName: 'deaf', containers: [{ name: 'app', image: 'lab.local/app:1' }] };
  await lab.apply(
    { apiVersion: 'v1', kind: 'Node', metadata: { name: 'deaf' }, status },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } },
    { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web' }, spec },
  );
  expect((await explained(['logs', 'web'])).outline).toEqual(['error api.kubelet-unreachable']);
});

test('a webhook without its Service', async () => {
  await lab.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'check' },
    webhooks: [
      {
        name: 'check.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        clientConfig: { service: { namespace: 'default', name: 'checker' } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['secrets'] }],
      },
    ],
  });
  const { outline, first } = await waitFor('the webhook to take effect', async () => {
    const result = await explained(['create', 'secret', 'generic', 'probe', '--dry-run=server']);
    return result.stderr ? result : undefined;
  });
  expect(outline).toEqual(['error api.webhook-unavailable']);
  expect(first?.summary).toContain('Service default/checker');
});

test('an APIService without its Service', async () => {
  const name = 'v1beta1.metrics.k8s.io';
  const spec = {
    group: 'metrics.k8s.io',
    version: 'v1beta1',
    groupPriorityMinimum: 100,
    versionPriority: 100,
    service: { namespace: 'default', name: 'meter' },
  };
  await lab.apply({ apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService', metadata: { name }, spec });
  const { outline } = await waitFor('kubectl to complain', async () => {
    const result = await explained(['top', 'nodes']);
    return result.stderr ? result : undefined;
  });
  expect(outline).toEqual([`error api.aggregated-unavailable APIService/${name}`]);
});

test('an etcd that has stopped', async () => {
  plane.freezeEtcd();
  try {
    const { outline } = await waitFor('readiness to fail', async () => {
      const result = await explained(['get', '--raw', '/readyz']);
      return result.stderr ? result : undefined;
    });
    expect(outline).toEqual(['error api.etcd-unhealthy']);
  } finally {
    plane.thawEtcd();
  }
});
