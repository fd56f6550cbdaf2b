// The kinds are installed without their controllers, so these tests write what those would. The pods are real.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { explainText } from '../../src/core/engine/explain';
import { STREAMS_ID } from '../../src/protocol/tree';
import { diagnoseJson, outline, watchglass } from '../harness/cli';
import { explore } from '../harness/explorer';
import { attachLab } from '../harness/lab/lab';
import { HTTP_PROBE, IMAGE, pod, podSpec } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const NS = 'add-ons';
const soon = { timeout: 60_000, interval: 500 };
const MISSING = `${lab.registry}/app:2`;
const ARGO = { group: 'argoproj.io', version: 'v1alpha1', kind: 'Rollout' };
const OPENSHIFT = { group: 'apps.openshift.io', version: 'v1', kind: 'DeploymentConfig' };
const ARGO_CD = { ...ARGO, kind: 'Application' };
type Kind = typeof ARGO;
let stage: Stage;

const nameOf = ({ kind, group }: Kind) => `${kind.toLowerCase()}s.${group}`;

async function install(...kinds: Kind[]) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await lab.apply(
    ...kinds.map((each) => ({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: nameOf(each) },
      spec: {
        group: each.group,
        scope: 'Namespaced',
        names: { kind: each.kind, plural: `${each.kind.toLowerCase()}s` },
        versions: [{ name: each.version, served: true, storage: true, schema }],
      },
    })),
  );
  await lab.kubectl(['wait', '--for=condition=Established', ...kinds.map((each) => `crd/${nameOf(each)}`)]);
}

/** Creates the object, and gives a reference to it as an owner. */
async function create({ group, version, kind }: Kind, name: string, status: object) {
  const apiVersion = `${group}/${version}`;
  await stage.apply({ apiVersion, kind, metadata: { name }, spec: { replicas: 1 }, status });
  const { uid } = (await stage.get(kind, name)).metadata;
  return { apiVersion, kind, name, uid, controller: true };
}

/** One revision for each image, of one pod each. */
async function rollOut(kind: Kind, name: string, images: string[], status: object) {
  const isArgo = kind === ARGO;
  const owner = await create(kind, name, {
    observedGeneration: isArgo ? '1' : 1,
    replicas: 2,
    updatedReplicas: 1,
    ...status,
  });
  const numbering = isArgo ? 'rollout.argoproj.io/revision' : 'openshift.io/deployment-config.latest-version';
  const revisions = images.map((image, index) => {
    const hash = `${index + 1}`;
    const labels = isArgo
      ? { app: name, 'rollouts-pod-template-hash': hash }
      : { deploymentconfig: name, deployment: `${name}-${hash}` };
    const template = { metadata: { labels }, spec: podSpec({ container: { image, readinessProbe: HTTP_PROBE } }) };
    return {
      apiVersion: isArgo ? 'apps/v1' : 'v1',
      kind: isArgo ? 'ReplicaSet' : 'ReplicationController',
      metadata: { name: `${name}-${hash}`, annotations: { [numbering]: hash }, ownerReferences: [owner] },
      spec: { replicas: 1, selector: isArgo ? { matchLabels: labels } : labels, template },
    };
  });
  await stage.apply(...revisions);
}

beforeAll(async () => {
  stage = await Stage.create(lab, NS);
  await install(ARGO_CD);
});
afterAll(async () => {
  await lab.kubectl(['delete', 'crd', '--ignore-not-found', ...[ARGO, OPENSHIFT, ARGO_CD].map(nameOf)]);
  await lab.deleteNamespace(NS);
});

test('where they are not served, a user who could not list them sees no trace of them', async () => {
  const resources = ['pods', 'deployments', 'statefulsets', 'daemonsets', 'jobs', 'cronjobs'];
  const kubeconfig = await reader(lab, { user: 'no-add-ons', namespace: NS, resources });
  const { gaps } = await diagnoseJson('--kubeconfig', kubeconfig);
  const { explorer, rows } = await explore({ type: 'cluster', kubeconfig, namespaces: [NS] });
  const said = [...gaps, ...rows(), ...explorer.rows(STREAMS_ID).map(({ label }) => label)].join('\n');
  expect(said).toContain('Could not list replicasets');
  expect(said).not.toMatch(/rollouts|deploymentconfigs|replicationcontrollers/i);
  expect(await watchglass(['diagnose', 'ro/web', '-n', NS])).toMatchObject({
    code: 2,
    stderr: 'watchglass: The cluster does not serve Rollouts\n',
  });
});

describe('where they are served', () => {
  beforeAll(async () => {
    await install(ARGO, OPENSHIFT);
    const oneUp = { readyReplicas: 1, availableReplicas: 1 };
    const paused = { phase: 'Paused', pauseConditions: [{ reason: 'CanaryPauseStep' }] };
    const abort = { type: 'Progressing', status: 'False', reason: 'RolloutAborted', message: 'Metric "errors" failed' };
    await Promise.all([
      rollOut(ARGO, 'broken', [IMAGE, MISSING], { phase: 'Progressing', ...oneUp }),
      rollOut(ARGO, 'canary', [IMAGE, 'lab.local/app:2'], { ...paused, readyReplicas: 2, availableReplicas: 2 }),
      create(ARGO, 'aborted', { observedGeneration: '1', phase: 'Degraded', abort: true, conditions: [abort] }),
      rollOut(OPENSHIFT, 'legacy', [IMAGE, MISSING], oneUp),
      create(ARGO_CD, 'custom', {}).then((owner) =>
        stage.apply({ ...pod('custom-0'), metadata: { name: 'custom-0', ownerReferences: [owner] } }),
      ),
    ]);
  });

  test('each has a row, a paused canary is not red, and any other owner shows its kind', async () => {
    const { rows, panel } = await explore({ type: 'cluster', kubeconfig: lab.kubeconfig, namespaces: [NS] });
    await expect
      .poll(rows, soon)
      .toEqual([
        'aborted, error, aborted · 0/1 ready',
        'broken, error, image not found: app:2 · rev 1 serving 1/1',
        'legacy, error, image not found: app:2 · rev 1 serving 1/1',
        'canary, idle, paused · rev 1 serving 1/1',
        'custom, unknown, 1/1 pods ready · Application',
      ]);
    expect(panel({ kind: 'DeploymentConfig', namespace: NS, name: 'legacy' }).changes?.items).toMatchObject([
      { label: 'image', before: IMAGE, after: MISSING, quotedBy: { text: expect.stringContaining(MISSING) } },
    ]);
    expect((await watchglass(['diagnose', 'rollout/canary', '-n', NS])).code).toBe(0);
  });

  test.each([
    ['rollout/broken', 'Rollout/broken', `kubectl argo rollouts undo broken --to-revision=1 --context lab -n ${NS}`],
    [
      'dc/legacy',
      'DeploymentConfig/legacy',
      `oc --context lab -n ${NS} rollout undo deploymentconfig/legacy --to-revision=1`,
    ],
  ])('%s is diagnosed live and from its YAML', async (target, subject, undo) => {
    const expected = [`error image.not-found ${subject}`, `→ error rollout.stalled ${subject}`];
    const { findings, gaps } = await diagnoseJson(target, '-n', NS);
    expect([outline(findings), gaps]).toEqual([expected, []]);
    expect(findings[0].fixes.map(({ command }: any) => command?.join(' '))).toContain(undo);

    const { stdout } = await stage.kubectl('get', 'rollouts,deploymentconfigs,rs,rc,pods,events', '-o', 'yaml');
    const pasted = outline(explainText(stdout).report.findings);
    expect(pasted.filter((line) => line.endsWith(subject) || line.includes('canary'))).toEqual(expected);
  });

  test('a user who may not list them is told so', async () => {
    const kubeconfig = await reader(lab, { user: 'only-pods', namespace: NS, resources: ['pods', 'events'] });
    const { findings, gaps } = await diagnoseJson('--kubeconfig', kubeconfig);
    expect(gaps).toContain(`Could not list rollouts in ${NS}: forbidden`);
    expect(outline(findings).sort()).toEqual([
      'error image.not-found DeploymentConfig/legacy',
      'error image.not-found Rollout/broken',
      '→ error rollout.stalled DeploymentConfig/legacy',
      '→ error rollout.stalled Rollout/broken',
    ]);
  });

  test('their watches end when their definitions are deleted', async () => {
    const { explorer } = await explore({ type: 'cluster', kubeconfig: lab.kubeconfig, namespaces: [NS] });
    const watches = () => explorer.rows(STREAMS_ID).map(({ label }) => label);
    expect(watches()).toContain(`rollouts in ${NS}`);
    await lab.kubectl(['delete', 'crd', nameOf(ARGO)]);
    await expect.poll(watches, soon).not.toContain(`rollouts in ${NS}`);
  });
});
