import { describe, test } from 'vitest';
import { openPanel } from '../harness/fixing';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, statefulSet } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();

describe.concurrent('a link', () => {
  test.for([
    ['changed', { env: { A: '1', MODE: 'slow' } }, { env: { NEW: '1', A: '1', MODE: 'fast' } }, 'value: fast'],
    ['removed', { env: { A: '1', MODE: 'slow' } }, { env: { A: '1' } }, 'value: slow'],
  ] as const)('leads to the field that was %s', async ([name, before, after, shown], { expect, onTestFinished }) => {
    const stage = await Stage.forTest(lab, `link-${name}`, onTestFinished);
    await stage.apply(deployment('web', before));
    await waitFor('a pod', async () => (await stage.get('pods')).items.length > 0);
    await stage.apply(deployment('web', { ...after, spec: { paused: true } }));
    const panel = await openPanel({ kind: 'Deployment', namespace: stage.namespace, name: 'web' }, onTestFinished);
    const { origin } = await panel.until('the change', ({ chains }) =>
      chains
        .flat()
        .flatMap(({ evidence }) => evidence)
        .find(({ text }) => text.includes('MODE')),
    );
    const { text, line } = await panel.explorer.document(origin!);
    expect(text.split('\n')[line - 1].trim()).toBe(shown);
  });

  test('leads into a ControllerRevision, to the key of a map, and says when its object is gone', async (context) => {
    const { expect, onTestFinished } = context;
    const stage = await Stage.forTest(lab, 'link-revision', onTestFinished);
    const target = { kind: 'StatefulSet', namespace: stage.namespace, name: 'db' };
    await stage.apply(statefulSet('db', { replicas: 0, pod: { serviceAccountName: 'default' } }));
    await waitFor('a revision', async () => (await stage.get('controllerrevisions')).items.length > 0);
    await stage.apply(statefulSet('db', { pod: { serviceAccountName: 'absent' } }));
    const panel = await openPanel(target, onTestFinished);
    const selected = async (origin: any) => {
      const { text, line } = await panel.explorer.document(origin);
      return text.split('\n')[line - 1].trim();
    };
    const { origin } = await panel.until('the change', ({ chains }) =>
      chains
        .flat()
        .flatMap(({ evidence }) => evidence)
        .find(({ text }) => text.startsWith('Revision 1 → 2')),
    );
    expect(await selected(origin)).toMatch(/^serviceAccount(Name)?: absent$/);
    const template = { type: 'field', object: target, path: ['spec', 'template'] };
    expect(await selected(template)).toBe('template:');
    await stage.kubectl('delete', 'statefulset/db');
    await expect(selected(template)).rejects.toThrow(/^StatefulSet link-revision\/db no longer exists/);
  });
});
