// Chains that leave their namespace. An APIService and a webhook are cluster-wide, so they are no scenarios.
import { isDeepStrictEqual } from 'node:util';
import { afterAll, test } from 'vitest';
import { diagnose } from '../../src/app/diagnose';
import { diagnoseJson, outline } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { daemonSet, deployment, HTTP_PROBE } from '../harness/manifests';
import { client, service, unstartable } from '../harness/scenarios/support/services';
import { Stage } from '../harness/scenarios/support/stage';

const GROUP = 'catalog.chains.example';
const WEBHOOK = 'check.chains.example';

const lab = attachLab();
const namespaces: string[] = [];

function stage(name: string): Promise<Stage> {
  namespaces.push(name);
  return Stage.create(lab, name);
}

afterAll(async () => {
  // While the APIService is down, no namespace can finish deleting.
  await lab.kubectl([
    'delete',
    '--ignore-not-found',
    `apiservice/v1.${GROUP}`,
    `validatingwebhookconfiguration/${WEBHOOK}`,
  ]);
  await Promise.all(namespaces.map((name) => lab.deleteNamespace(name)));
});

/** Waits for the chain, and gives the command line's report of that one rollout. */
function chainOf({ namespace }: Stage, kind: string, name: string, expected: string[]) {
  const check = async () => {
    const found = outline((await diagnose({ namespace, target: { kind, name } })).report.findings);
    if (!isDeepStrictEqual(found, expected)) throw new Error(`the report was:\n${found.join('\n')}`);
    const report = await diagnoseJson(`${kind}/${name}`, '-n', namespace);
    return isDeepStrictEqual(outline(report.findings), expected) && report;
  };
  return waitFor(`the chain of ${name}`, check, { timeoutMs: 150_000, intervalMs: 2500 });
}

test.concurrent('a client leads to a server in another namespace', async ({ expect }) => {
  const [front, back] = await Promise.all([stage('chain-front'), stage('chain-back')]);
  await back.apply(service('store'), unstartable('store'));
  await front.apply(client('site', 'http://store.chain-back.svc.cluster.local/'));
  const { findings, gaps } = await chainOf(front, 'Deployment', 'site', [
    'error config.missing-secret Deployment/store',
    '→ error service.no-endpoints Service/store',
    '→ → error container.dependency-unreachable Deployment/site',
    '→ → → error container.crash Deployment/site',
    '→ → → → error rollout.stalled Deployment/site',
  ]);
  expect(findings[0].subject.namespace).toBe('chain-back');
  expect(gaps).toEqual([]);
});

test.concurrent('a refused pod leads through the webhook to its server', async ({ expect }) => {
  const [guarded, policy] = await Promise.all([stage('chain-guarded'), stage('chain-policy')]);
  await policy.apply(service('checker', { ports: [{ port: 443, targetPort: 8080 }] }), unstartable('checker'));
  await lab.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: WEBHOOK },
    webhooks: [
      {
        name: WEBHOOK,
        clientConfig: { service: { namespace: policy.namespace, name: 'checker' } },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': guarded.namespace } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 2,
      },
    ],
  });
  await waitFor('the webhook to be called', async () => {
    const trial = ['-n', guarded.namespace, 'run', 'trial', '--image=none', '--dry-run=server'];
    return (await lab.kubectl(trial, { check: false })).stderr.includes(WEBHOOK);
  });
  await guarded.apply(deployment('orders'));
  const { findings } = await chainOf(guarded, 'Deployment', 'orders', [
    'error config.missing-secret Deployment/checker',
    '→ error api.webhook-unavailable Deployment/orders',
    '→ → error rollout.stalled Deployment/orders',
  ]);
  expect(findings[1].summary).toContain(WEBHOOK);
});

// busybox stands in for the server and the controller, and logs what they would.
test.concurrent('a DaemonSet leads through an APIService to an etcd that cannot start', async ({ expect }) => {
  const [catalog, storage] = await Promise.all([stage('chain-catalog'), stage('chain-storage')]);
  const serve = `mkdir -p /tmp/cgi-bin; printf '#!/bin/sh\\necho "HTTP/1.0 500 Internal Server Error"; echo' > /tmp/cgi-bin/healthz
    chmod +x /tmp/cgi-bin/healthz; httpd -p 8080 -h /tmp
    until wget -q -O- "$ETCD_SERVERS" 2>/dev/null; do echo '[-]etcd failed: reason withheld'; sleep 2; done`;
  const discover = `echo "Error: unable to retrieve the complete list of server APIs: ${GROUP}/v1: the server is currently unable to handle the request"; exit 1`;
  await storage.apply(service('etcd', { ports: [{ port: 2379 }] }), unstartable('etcd'));
  await catalog.apply(
    service('apiserver', { ports: [{ port: 443, targetPort: 8080 }] }),
    deployment('apiserver', {
      run: serve,
      env: { ETCD_SERVERS: 'http://etcd.chain-storage.svc:2379' },
      container: { readinessProbe: { ...HTTP_PROBE, httpGet: { port: 8080, path: '/cgi-bin/healthz' } } },
    }),
    daemonSet('controller', { run: discover }),
  );
  await lab.apply({
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata: { name: `v1.${GROUP}` },
    spec: {
      group: GROUP,
      version: 'v1',
      service: { namespace: catalog.namespace, name: 'apiserver' },
      insecureSkipTLSVerify: true,
      groupPriorityMinimum: 100,
      versionPriority: 10,
    },
  });
  const { findings } = await chainOf(catalog, 'DaemonSet', 'controller', [
    'error config.missing-secret Deployment/etcd',
    '→ error service.no-endpoints Service/etcd',
    '→ → error api.etcd-unhealthy Deployment/apiserver',
    '→ → → error probe.readiness-failing Deployment/apiserver',
    '→ → → → error api.aggregated-unavailable Service/apiserver',
    '→ → → → → error container.crash DaemonSet/controller',
    '→ → → → → → error rollout.stalled DaemonSet/controller',
  ]);
  expect(findings[3].measured).toEqual({ status: 500 });
});
