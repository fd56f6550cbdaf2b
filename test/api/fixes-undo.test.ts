// A write against what kubectl does, and Undo against what others did meanwhile.
import { join } from 'node:path';
import { describe, test, type TestContext } from 'vitest';
import { diagnoseJson } from '../harness/cli';
import { awaitServing, openPanel } from '../harness/fixing';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, statefulSet } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();

/** Revision 2 of `web` is refused its pods. Each revision has its own annotations and variables. */
async function rolledOn(name: string, { onTestFinished }: TestContext, ...revisions: { notes?: object; env?: any }[]) {
  const stage = await Stage.forTest(lab, `undo-${name}`, onTestFinished);
  for (const [index, { notes, env }] of revisions.entries()) {
    const web = deployment('web', { env, pod: { serviceAccountName: index === 0 ? 'default' : 'absent' } });
    await stage.apply({ ...web, metadata: { name: 'web', annotations: notes } });
    if (index === 0) await awaitServing(stage);
  }
  const panel = await openPanel({ kind: 'Deployment', namespace: stage.namespace, name: 'web' }, onTestFinished);
  return { stage, panel, preview: await panel.preview(/^Roll back/), web: () => stage.get('deployment', 'web') };
}

describe.concurrent('a rollback', () => {
  test('leaves the annotations that its command leaves', async (context) => {
    const { expect } = context;
    const revisions = [{ notes: { 'a/ticket': '1', old: 'x' } }, { notes: { 'a/ticket': '2', added: 'y' } }];
    const [ours, theirs] = await Promise.all(['ours', 'theirs'].map((name) => rolledOn(name, context, ...revisions)));
    await ours.panel.apply();
    await lab.kubectl(theirs.preview.commands[0].slice(1));
    for (const { web } of [ours, theirs]) {
      const own = Object.entries((await web()).metadata.annotations).filter(([key]) => !key.includes('kubernetes.io'));
      expect(Object.fromEntries(own)).toEqual(revisions[0].notes);
    }
  });

  test('is undone by its Undo’s command, but not over a field that someone has set since', async (context) => {
    const { expect } = context;
    const { stage, panel, preview, web } = await rolledOn('since', context, {}, { env: { MODE: 'fast' } });
    const env = async () => (await web()).spec.template.spec.containers[0].env;
    await panel.apply();
    const [[, ...undo]] = (await panel.preview({ type: 'undo', id: preview.id })).commands;
    await stage.kubectl('set', 'env', 'deployment/web', 'HOTFIX=on');
    expect((await panel.preview({ type: 'undo', id: preview.id })).notice).toMatch(/has changed at .*\/env/);
    expect((await lab.kubectl(undo, { check: false })).stderr).toMatch(/invalid|rejected|failed/);
    expect(await env()).toEqual([{ name: 'HOTFIX', value: 'on' }]);
    await stage.kubectl('set', 'env', 'deployment/web', 'HOTFIX-');
    await lab.kubectl(undo);
    expect(await env()).toEqual([{ name: 'MODE', value: 'fast' }]);
  });

  test('has no command for its Undo if masking would leave a part out', async (context) => {
    const { expect } = context;
    const revisions = ['opal-7731', 'onyx-8842'].map((token) => ({ notes: { 'a/token': token } }));
    const { panel, preview, web } = await rolledOn('masked', context, ...revisions);
    await panel.apply();
    expect(await panel.preview({ type: 'undo', id: preview.id })).toMatchObject({ state: 'ready', commands: [] });
    expect(await panel.apply()).toBeUndefined();
    expect((await web()).metadata.annotations['a/token']).toBe('onyx-8842');
    expect(panel.sent.join()).not.toMatch(/opal|onyx/);
  });
});

describe.concurrent('Undo', () => {
  const revisions = ['opal-7731', 'onyx-8842'].map((password) => ({ env: { DB_PASSWORD: password } }));

  test('waits while a recording or another context is open', async (context) => {
    const { expect } = context;
    const { stage, panel, preview } = await rolledOn('away', context, ...revisions);
    const { namespace } = stage;
    await panel.apply();
    const file = join(lab.stateDir, `${namespace}.json`);
    await diagnoseJson('-n', namespace, '--save', file);
    const kubeconfig = await reader(lab, { user: 'visitor', namespace, resources: ['*'], context: 'other' });
    for (const spec of [
      { type: 'recording', file, label: 'lab' },
      { type: 'cluster', kubeconfig, namespaces: [namespace] },
    ] as const) {
      await panel.explorer.open(spec);
      await panel.explorer.namespaces();
      expect(panel.view().repairs).toEqual([]);
      await expect(panel.preview({ type: 'undo', id: preview.id })).rejects.toThrow(
        /not a recording|no longer on offer/,
      );
    }
    await panel.explorer.open({ type: 'cluster', namespaces: [namespace] });
    expect((await panel.preview({ type: 'undo', id: preview.id })).state).toBe('ready');
    panel.explorer.dismissRepair(preview.id);
    expect(panel.undos()).toEqual([]);
  });

  test('works in a new worker, from what the host has kept', async (context) => {
    const { expect, onTestFinished } = context;
    const { panel, preview, web } = await rolledOn('reload', context, ...revisions);
    await panel.apply();
    const { target } = panel.view();
    panel.explorer.close();

    const next = await openPanel(target, onTestFinished);
    for (const _ of ['on opening', 'on reconnecting']) next.explorer.restoreUndos(panel.undos());
    expect(next.view().repairs).toMatchObject([{ title: preview.title, state: 'over', canUndo: true }]);
    await next.preview({ type: 'undo', id: preview.id });
    expect(await next.apply()).toBeUndefined();
    expect((await web()).spec.template.spec.containers[0].env[0].value).toBe('onyx-8842');
    expect(next.sent.join()).not.toMatch(/opal|onyx/);
  });

  test('is not promised for the pods that a fix deletes', async ({ expect, onTestFinished }) => {
    const stage = await Stage.forTest(lab, 'undo-deletes', onTestFinished);
    // No kubelet gets the pod, to overwrite the status that it is given here.
    const container = { resources: { limits: { memory: '32Mi' } } };
    await stage.apply(statefulSet('db', { container, pod: { schedulerName: 'none' } }));
    await waitFor('the pod', () => stage.get('pod', 'db-0'));
    const now = new Date().toISOString();
    const terminated = { exitCode: 137, reason: 'OOMKilled', startedAt: now, finishedAt: now };
    const state = { waiting: { reason: 'CrashLoopBackOff' } };
    const containerStatuses = [{ name: 'app', restartCount: 4, state, lastState: { terminated } }];
    const status = JSON.stringify({ status: { phase: 'Running', containerStatuses } });
    await stage.kubectl('patch', 'pod/db-0', '--subresource=status', '--type=merge', '-p', status);
    const panel = await openPanel({ kind: 'StatefulSet', namespace: stage.namespace, name: 'db' }, onTestFinished);
    const { id, undo, changes } = await panel.preview(/^Raise the memory limit/);
    expect([undo, changes.map(({ title }) => title.split(' ', 2).join(' '))]).toEqual([
      'part',
      ['Change StatefulSet', 'Delete Pod'],
    ]);
    await panel.apply();
    expect((await panel.preview({ type: 'undo', id })).detail).toBe('What the fix deleted does not come back.');
  });
});
