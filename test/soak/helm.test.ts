// Releases of the real Helm 3 and 4, rolled back from the panel.
import { dirname } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { diagnose } from '../../src/app/diagnose';
import { openPanel } from '../harness/fixing';
import { attachLab } from '../harness/lab/lab';
import { programPath } from '../harness/lab/tools/install';
import { helm3, helm4 } from '../harness/lab/tools/packages';
import { expectRecovery } from '../harness/scenarios/live';
import { configured, hook, Release } from '../harness/scenarios/support/helm';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const ROLL_BACK = /^Roll back Helm release shop to revision 1$/;

afterEach(() => void vi.unstubAllEnvs());

describe.runIf(lab.hasNode).for([helm3, helm4])('$name', (bundle) => {
  test('a broken upgrade that Helm calls deployed is rolled back, ConfigMap and all', async (context) => {
    const stage = await Stage.forTest(lab, `rollback-${bundle.name}`, context.onTestFinished);
    const { namespace } = stage;
    const target = { kind: 'Deployment', namespace, name: 'api' };
    const release = new Release(stage, 'shop', bundle);
    const batchSize = async () => (await stage.get('configmap', 'api')).data.BATCH_SIZE;
    await release.install(configured('api', '50'));
    await release.upgrade(configured('api', '5O'));
    const panel = await openPanel(target, context.onTestFinished);
    await panel.until('the rollback as the first fix', ({ fixes: [first] }) => ROLL_BACK.test(first?.title));

    const resources = ['pods', 'pods/log', 'deployments', 'replicasets', 'events', 'configmaps'];
    const kubeconfig = await reader(lab, { user: `viewer-${bundle.name}`, namespace, resources });
    const { report } = await diagnose({ target, namespace, kubeconfig });
    expect(report.gaps).toContain(`Could not list the Secrets that hold Helm’s releases in ${namespace}: forbidden`);
    expect(report.findings[0].fixes[0].title).toMatch(/^Find the last good revision of Helm release shop/);
    expect(JSON.stringify(report)).not.toContain('"undo"');

    expect((await panel.preview(ROLL_BACK, ['lab'])).notice).toMatch(/read-only/);
    const path = process.env.PATH;
    vi.stubEnv('PATH', '/nowhere');
    expect((await panel.preview(ROLL_BACK)).notice).toMatch(/^Helm is not installed/);
    vi.stubEnv('PATH', `${dirname(programPath(bundle, 'helm'))}:${path}`);

    expect((await panel.preview(ROLL_BACK)).state).toBe('ready');
    expect((await panel.apply(['lab']))?.notice).toMatch(/read-only/);
    expect((await panel.preview(ROLL_BACK)).state).toBe('ready');
    await release.upgrade(configured('api', '6O'));
    expect((await panel.apply())?.notice).toMatch(/has changed since it was diagnosed: revision 3 is deployed/);
    expect(await batchSize()).toBe('6O');

    await panel.until('the new revision', ({ fixes: [first] }) => first?.detail?.includes('revisions 2 to 3'));
    const { changes } = await panel.preview(ROLL_BACK);
    expect(changes[0].lines.map(({ type }) => type)).toEqual(['removed', 'removed', 'added']);
    // Helm would look for the release elsewhere.
    vi.stubEnv('HELM_DRIVER', 'configmap');
    expect(await panel.apply()).toBeUndefined();
    expect(await batchSize()).toBe('50');
    await expectRecovery(panel, context);
    await stage.kubectl('delete', 'pods', '--all');
    await stage.kubectl('wait', 'pods', '-l', 'app=api', '--for=condition=Ready', '--timeout=60s');
  });

  test('a rollback that fails says why', async (context) => {
    const stage = await Stage.forTest(lab, `rollback-fails-${bundle.name}`, context.onTestFinished);
    const release = new Release(stage, 'shop', bundle);
    await release.install([...configured('api', '50'), hook('guard', 'pre-rollback', 'exit 1')]);
    await release.upgrade(configured('api', '5O'));
    vi.stubEnv('PATH', `${dirname(programPath(bundle, 'helm'))}:${process.env.PATH}`);
    const panel = await openPanel(
      { kind: 'Deployment', namespace: stage.namespace, name: 'api' },
      context.onTestFinished,
    );
    await panel.preview(ROLL_BACK);
    expect((await panel.apply())?.notice).toMatch(/^Helm failed.*guard/);
    expect(panel.view().repairs).toEqual([]);
  });
});
