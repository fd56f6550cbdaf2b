// Faults that need more than a namespace, or that kubectl's descriptions do not show.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { diagnose } from '../../src/app/diagnose';
import { explainText } from '../../src/core/engine/explain';
import { outline } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, pod, quota, statefulSet } from '../harness/manifests';
import { stalling } from '../harness/scenarios/support/outlines';
import { awaitFindings } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const INDEX = 'application/vnd.oci.image.index.v1+json';
const foreign = {
  mediaType: 'application/vnd.oci.image.manifest.v1+json',
  digest: `sha256:${'0'.repeat(64)}`,
  size: 2,
  platform: { os: 'linux', architecture: 's390x' },
};

// The lab's registry has no accounts and no limits. This one answers by repository, and containerd words the failure.
const registry = createServer(({ url = '' }, response) => {
  if (url.includes('/unauthorized/')) return response.writeHead(401, { 'www-authenticate': 'Basic realm="lab"' }).end();
  if (url.includes('/rate-limited/')) return response.writeHead(429).end();
  const body = JSON.stringify({ schemaVersion: 2, mediaType: INDEX, manifests: [foreign] });
  return response.writeHead(200, { 'content-type': INDEX, 'content-length': body.length }).end(body);
});
beforeAll(() => once(registry.listen(0, '127.0.0.1'), 'listening').then(() => {}));
afterAll(() => void registry.close());

const reported = (stage: Stage, findings: string[]) => awaitFindings(stage, { findings });

async function applyFix({ namespace }: Stage, { fixes }: any) {
  await lab.kubectl(fixes.find(({ command }: any) => command).command.slice(1));
  await waitFor(`${namespace} to recover`, async () => (await diagnose({ namespace })).report.findings.length === 0, {
    intervalMs: 1000,
  });
}

describe.concurrent('what keeps pods from starting or leaving', () => {
  test.for(['unauthorized', 'rate-limited', 'wrong-architecture'])(
    'image.%s',
    async (cause, { expect, onTestFinished }) => {
      const stage = await Stage.forTest(lab, `pull-${cause}`, onTestFinished);
      const image = `127.0.0.1:${(registry.address() as AddressInfo).port}/${cause}/web:1`;
      await stage.apply(deployment('web', { container: { image } }));
      await reported(stage, stalling(`image.${cause}`, 'web'));
      const { report } = explainText((await stage.kubectl('describe', 'pods')).stdout);
      expect(report.findings[0].cause).toBe(`image.${cause}`);
    },
  );

  test('a policy denies a controller and kubectl alike', async ({ expect, onTestFinished }) => {
    const stage = await Stage.forTest(lab, 'policy-denied', onTestFinished);
    const head = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: 'needs-owner' } };
    const matchConstraints = {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': stage.namespace } },
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
    };
    onTestFinished(async () => {
      await lab.kubectl(['delete', 'validatingadmissionpolicy,validatingadmissionpolicybinding', 'needs-owner']);
    });
    await lab.apply(
      {
        ...head,
        kind: 'ValidatingAdmissionPolicy',
        spec: { matchConstraints, validations: [{ expression: 'false', message: 'pods need an owner' }] },
      },
      {
        ...head,
        kind: 'ValidatingAdmissionPolicyBinding',
        spec: { policyName: 'needs-owner', validationActions: ['Deny'] },
      },
    );
    const create = ['-n', stage.namespace, 'create', '--dry-run=server', '-f', '-'];
    const refusal = await waitFor(
      'the policy to apply',
      async () => (await lab.kubectl(create, { input: JSON.stringify(pod('p')), check: false })).stderr,
    );
    expect(outline(explainText(refusal).report.findings)).toEqual(['error admission.webhook-denied']);
    await stage.apply(deployment('web'));
    const { findings } = await reported(stage, stalling('admission.webhook-denied', 'web'));
    expect(findings[0].summary).toBe('Policy needs-owner denies the request: pods need an owner');
  });

  test('a quota refuses a Service to kubectl', async ({ expect, onTestFinished }) => {
    const stage = await Stage.forTest(lab, 'service-quota', onTestFinished);
    await stage.apply(quota('none', { services: '0' }));
    await waitFor('the quota to count', async () => (await stage.get('resourcequota', 'none')).status?.used);
    const { stderr } = await lab.kubectl(['-n', stage.namespace, 'create', 'service', 'clusterip', 'web', '--tcp=80'], {
      check: false,
    });
    expect(explainText(stderr).report.findings.map(({ summary }) => summary)).toEqual([
      'Quota none has no room: services needs 1 more, with 0 of 0 used.',
    ]);
  });

  test.for([
    ['on-delete', { type: 'OnDelete' }],
    ['partition', { rollingUpdate: { partition: 1 } }],
  ] as const)('%s holds a StatefulSet', async ([name, updateStrategy], { expect, onTestFinished }) => {
    const stage = await Stage.forTest(lab, `held-${name}`, onTestFinished);
    await stage.apply(statefulSet('db', { spec: { updateStrategy } }));
    await stage.kubectl('wait', 'statefulset/db', '--for=jsonpath={.status.readyReplicas}=1', '--timeout=100s');
    await stage.kubectl('set', 'image', 'statefulset/db', 'app=lab.local/app:2');
    const { findings } = await reported(stage, ['info rollout.statefulset-stuck StatefulSet/db']);
    expect(findings[0].summary).toContain('keeps 1 pod on an earlier revision');
    await applyFix(stage, findings[0]);
    await stage.kubectl('wait', 'statefulset/db', '--for=jsonpath={.status.updatedReplicas}=1', '--timeout=100s');
  });

  test('a finalizer holds a pod', async ({ expect, onTestFinished }) => {
    const stage = await Stage.forTest(lab, 'finalizer', onTestFinished);
    await stage.apply({ ...pod('old'), metadata: { name: 'old', finalizers: ['example.com/backup'] } });
    await stage.kubectl('delete', 'pod', 'old', '--wait=false');
    const { findings } = await reported(stage, ['warning rollout.stuck-terminating Pod/old']);
    expect(findings[0].summary).toContain('example.com/backup');
    const { report } = explainText((await stage.kubectl('get', 'pods', '-o', 'yaml')).stdout);
    expect(outline(report.findings)).toEqual(outline(findings));
    await applyFix(stage, findings[0]);
  });
});
