// Argo Rollouts' kind is installed without its controller, so these tests write what that would.
import { afterAll, beforeAll, describe, test, type TestContext } from 'vitest';
import { openPanel } from '../harness/fixing';
import { attachLab } from '../harness/lab/lab';
import { deployment } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const CRD = 'rollouts.argoproj.io';
const apiVersion = 'argoproj.io/v1alpha1';

beforeAll(async () => {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await lab.apply({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: CRD },
    spec: {
      group: 'argoproj.io',
      scope: 'Namespaced',
      names: { kind: 'Rollout', plural: 'rollouts' },
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
    },
  });
  await lab.kubectl(['wait', '--for=condition=Established', `crd/${CRD}`]);
});
afterAll(() => lab.kubectl(['delete', 'crd', CRD]));

const source = (serviceAccountName: string) => deployment('source', { replicas: 0, pod: { serviceAccountName } });

/** Revision 2 of Rollout `web` names an account that does not exist. */
async function broken(name: string, spec: object, { onTestFinished }: TestContext) {
  const stage = await Stage.forTest(lab, `argo-${name}`, onTestFinished);
  const rollout = { apiVersion, kind: 'Rollout', metadata: { name: 'web' }, spec: { replicas: 1, ...spec } };
  await stage.apply(source('absent'), { ...rollout, status: { observedGeneration: '1' } });
  const { uid } = (await stage.get('rollout', 'web')).metadata;
  const ownerReferences = [{ apiVersion, kind: 'Rollout', name: 'web', uid, controller: true }];
  const revisions = ['default', 'absent'].map((account, replicas) => {
    const number = `${replicas + 1}`;
    const labels = { app: 'source', 'rollouts-pod-template-hash': number };
    const template = { ...source(account).spec.template, metadata: { labels } };
    return {
      apiVersion: 'apps/v1',
      kind: 'ReplicaSet',
      metadata: { name: `web-${number}`, annotations: { 'rollout.argoproj.io/revision': number }, ownerReferences },
      spec: { replicas, selector: { matchLabels: labels }, template },
    };
  });
  await stage.apply(...revisions);
  return {
    stage,
    panel: await openPanel({ kind: 'Rollout', namespace: stage.namespace, name: 'web' }, onTestFinished),
  };
}

describe.concurrent('the rollback of a Rollout', () => {
  test.for([
    ['own', 'rollout/web', { template: source('absent').spec.template }],
    ['referenced', 'deployment/source', { workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'source' } }],
  ] as const)('restores its %s template, and is undone', async ([name, holder, spec], context) => {
    const { expect } = context;
    const { stage, panel } = await broken(name, spec, context);
    const template = async () => (await stage.get(holder)).spec.template;
    const { id, state, notice } = await panel.preview(/^Roll back to revision 1/);
    expect([state, notice]).toEqual(['ready', undefined]);
    expect(await panel.apply()).toBeUndefined();
    const { metadata, spec: pod } = await template();
    expect([metadata.labels, pod.serviceAccountName]).toEqual([{ app: 'source' }, 'default']);
    await panel.preview({ type: 'undo', id });
    expect(await panel.apply()).toBeUndefined();
    expect((await template()).spec.serviceAccountName).toBe('absent');
  });

  test('is not offered for a PodTemplate, which Argo cannot roll back', async (context) => {
    const { expect } = context;
    const workloadRef = { apiVersion: 'v1', kind: 'PodTemplate', name: 'source' };
    const { panel } = await broken('pod-template', { workloadRef }, context);
    await panel.offered(/^Create ServiceAccount/);
    expect(panel.view().fixes.filter(({ title }) => title.startsWith('Roll back'))).toEqual([]);
  });
});
