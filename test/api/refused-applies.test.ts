// What the real kubectl and Helm print when the API server refuses them.
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { attachLab } from '../harness/lab/lab';
import { run, type RunResult } from '../harness/lab/system/run';
import { programPath } from '../harness/lab/tools/install';
import { helm3, helm4 } from '../harness/lab/tools/packages';
import { waitFor } from '../harness/lab/wait';
import { deployment, job } from '../harness/manifests';
import { explain } from '../harness/rules/text';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const web = (spec: object = {}) => deployment('web', { replicas: 0, spec });
const relabelled = { ...deployment('other', { replicas: 0 }), metadata: { name: 'web' } };
const pod = { schedulerName: 'none' };
const widget = { apiVersion: 'absent.example/v1', kind: 'Widget', metadata: { name: 'w' } };

function expectCause({ stdout, stderr }: RunResult, cause: string, fact: string) {
  const { outline, findings } = explain(stdout + stderr);
  expect([outline, findings[0]?.summary ?? stderr]).toEqual([[`error ${cause}`], expect.stringContaining(fact)]);
}

test.concurrent('kubectl', async ({ onTestFinished }) => {
  const stage = await Stage.forTest(lab, 'refused-kubectl', onTestFinished);
  await stage.apply(web());
  const apply = (object: object, ...flags: string[]) =>
    lab.kubectl(['-n', stage.namespace, 'apply', '-f', '-', ...flags], { input: JSON.stringify(object), check: false });
  const large = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'big' }, data: { a: 'x'.repeat(300_000) } };
  expectCause(await apply(relabelled), 'apply.immutable-field', 'spec.selector');
  expectCause(await apply(web({ replica: 2 })), 'apply.invalid-manifest', 'spec.replica');
  expectCause(await apply(web({ replicas: -1 })), 'apply.invalid-manifest', 'spec.replicas');
  expectCause(await apply(widget), 'apply.missing-crd', 'Widget');
  expectCause(await apply(large), 'apply.too-large', 'metadata.annotations');
  expectCause(
    await apply(web({ replicas: 2 }), '--server-side', '--field-manager=ci'),
    'apply.conflict',
    '.spec.replicas',
  );
});

describe.concurrent.for([helm3, helm4])('$name', (bundle) => {
  async function helmIn({ namespace }: Stage, release: string, template: object | string, ...flags: string[]) {
    const chart = await mkdtemp(join(tmpdir(), 'chart-'));
    await mkdir(join(chart, 'templates'));
    await writeFile(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
    await writeFile(
      join(chart, 'templates/a.yaml'),
      typeof template === 'string' ? template : JSON.stringify(template),
    );
    const args = ['upgrade', '--install', release, chart, '-n', namespace, '--disable-openapi-validation', ...flags];
    return run(programPath(bundle, 'helm'), args, { check: false, timeoutMs: 60_000 });
  }

  test('is refused', async ({ onTestFinished }) => {
    const stage = await Stage.forTest(lab, `refused-${bundle.name}`, onTestFinished);
    expect((await helmIn(stage, 'shop', web())).code).toBe(0);
    expectCause(await helmIn(stage, 'shop', relabelled), 'apply.immutable-field', 'spec.selector');
    expectCause(await helmIn(stage, 'second', web()), 'apply.conflict', 'what shop owns');
    expectCause(await helmIn(stage, 'second', widget), 'apply.missing-crd', 'Widget');
    expectCause(await helmIn(stage, 'second', 'a: {{ .Values.db.host }}'), 'apply.invalid-manifest', '.Values.db.host');
  });

  test('waits in vain', async ({ onTestFinished }) => {
    const stage = await Stage.forTest(lab, `waiting-${bundle.name}`, onTestFinished);
    const waited = await helmIn(stage, 'shop', deployment('web', { pod }), '--wait', '--timeout=2s');
    expectCause(waited, 'helm.release-failed', bundle === helm3 ? 'deadline exceeded' : '/web not ready');
  });

  test('meets a pending release, whose hook then fails', async ({ onTestFinished }) => {
    const stage = await Stage.forTest(lab, `pending-${bundle.name}`, onTestFinished);
    const hook = {
      ...job('migrate', { pod }),
      metadata: { name: 'migrate', annotations: { 'helm.sh/hook': 'pre-install' } },
    };
    const first = helmIn(stage, 'shop', hook, '--timeout=50s');
    await waitFor('the hook’s Job', async () => (await stage.get('jobs')).items.length > 0);
    const second = await helmIn(stage, 'shop', hook);
    await stage.kubectl('patch', 'job/migrate', '-p', '{"spec":{"activeDeadlineSeconds":1}}');
    expectCause(second, 'helm.release-pending', 'another operation');
    expectCause(await first, 'helm.hook-failed', 'Job migrate');
  });
});
