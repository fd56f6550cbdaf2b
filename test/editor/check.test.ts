import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { openEditor, packagedVsix, soon } from '../harness/editor/editor';
import { textEditorOf } from '../harness/editor/text-editor';
import { scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { deployment, secret } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const namespace = 'foreseen';
const { folder, write } = scratchFolder();

test('a check marks the field at fault, and its quick fix corrects it', { tags: 'slow' }, async () => {
  const stage = await Stage.forTest(lab, namespace, onTestFinished);
  await stage.apply(secret('db-login', { word: 'x' }));
  const container = { command: undefined, env: undefined, envFrom: [{ secretRef: { name: 'db-logn' } }] };
  const workload = deployment('web', { container, pod: { serviceAccountName: 'reporter' } });
  write(stringify({ ...workload, metadata: { name: 'web', namespace } }), 'work/web.yaml');
  const editor = await openEditor({
    vsix: packagedVsix(),
    kubeconfig: lab.kubeconfig,
    folder: join(folder, 'work'),
  });
  onTestFinished(() => editor.close());
  const text = textEditorOf(editor);

  await text.open('web.yaml');
  expect(await text.problemCount()).toBe(0);
  await editor.runCommand('Watchglass: Check Against Cluster');
  await expect.poll(text.problemCount, soon).toBe(2);
  await editor.page.getByText('2 problems in 1 object').first().waitFor();
  await editor.execute('workbench.actions.view.problems');
  await text.quickFixes('db-logn');
  await editor.screenshot('check');
  await editor.page.keyboard.press('Escape');
  await text.quickFix('db-logn', 'Refer to "db-login" instead');
  await text.line('db-login').waitFor();
  await expect.poll(text.problemCount, soon).toBe(1);

  // It is not saved.
  await editor.runCommand('Watchglass: Check Against Cluster');
  await editor.page.getByText('1 problem in 1 object').first().waitFor();
  await expect.poll(text.problemCount, soon).toBe(1);
});
