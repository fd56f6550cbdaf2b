import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { keyboardOf } from '../harness/editor/keyboard';
import { sidebarOf } from '../harness/editor/sidebar';
import { attachLab } from '../harness/lab/lab';
import { run } from '../harness/lab/system/run';
import { checkout, PASSWORD } from '../harness/scenarios/crash';
import oomKilled from '../cases/container.oom-killed/oom-killed.scenario';
import { configured, Release } from '../harness/scenarios/support/helm';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const namespace = 'repairs';
const READ_ONLY = 'watchglass.readOnlyContexts';

describe.skipIf(!lab.hasNode)('fixes, in the packaged extension', () => {
  let stage: Stage;
  let editor: Editor;
  let folder: string;
  let sidebar: ReturnType<typeof sidebarOf>;
  const button = (name: string | RegExp) => editor.webview().getByRole('button', { name }).first();
  const textOf = (selector: string) => () => editor.webview().locator(selector).first().innerText();
  const generation = async (name: string) => (await stage.get('deployment', name)).metadata.generation;
  const spokenRow = (name: string) => async () => (await sidebar.spoken()).find((row) => row.startsWith(`${name},`));

  beforeAll(async () => {
    stage = await Stage.create(lab, namespace);
    const labels = { 'app.kubernetes.io/managed-by': 'Helm', 'app.kubernetes.io/instance': 'shop' };
    const managed = (poolSize: string) => ({ ...checkout(poolSize), metadata: { name: 'checkout', labels } });
    await oomKilled.setUp(stage);
    await stage.rollOut(managed('10'));
    await stage.apply(managed('1O'));
    folder = await mkdtemp(join(tmpdir(), 'manifests-'));
    await mkdir(join(folder, '.vscode'));
    await writeFile(
      join(folder, 'shop.yaml'),
      `kind: Service\n---\n${stringify(managed('1O')).replace(PASSWORD, 'x')}`,
    );
    const kubeconfig = await reader(lab, { user: 'operator', namespace, resources: ['*'], verbs: ['*'] });
    editor = await openEditor({ vsix: packagedVsix(), kubeconfig, folder });
    sidebar = sidebarOf(editor);
    await sidebar.open();
  });
  afterAll(async () => {
    await editor?.close();
    await lab.deleteNamespace(namespace);
  });

  test('the panel’s first fix opens a preview, and Cancel changes nothing', async () => {
    await expect.poll(spokenRow('checkout'), soon).toContain('crashes since POOL_SIZE changed');
    const before = await generation('checkout');
    await sidebar.row('checkout').click();
    await expect.poll(textOf('.fix.first'), soon).toContain('Roll back to revision 1');
    await editor.screenshot('fix-offered');
    await button('Preview the change').click();
    await expect.poll(textOf('.diff'), soon).toMatch(/-\s+value: 1O\n\+\s+value: "10"/);
    const preview = await textOf('.preview')();
    expect(preview).toMatch(/Context lab \(\S+\), namespace repairs/);
    expect(preview).toContain('Helm release shop owns this Deployment');
    expect(preview).not.toContain(PASSWORD);
    await button('Open the manifest').waitFor();
    await editor.screenshot('fix-preview');

    await button('Open the manifest').click();
    await editor.page.getByRole('tab', { name: /shop\.yaml/ }).waitFor();
    await expect.poll(() => editor.page.locator('.statusbar').innerText(), soon).toContain('Ln 4,');
    await editor.closeEditor();
    await button('Cancel').click();
    await editor.webview().locator('.preview').waitFor({ state: 'detached' });
    expect(await generation('checkout')).toBe(before);
  });

  test('a read-only context offers only the command', async () => {
    const settings = join(folder, '.vscode/settings.json');
    await writeFile(settings, JSON.stringify({ [READ_ONLY]: ['la*'] }));
    await expect.poll(textOf('header'), soon).toContain('Read-only');
    expect(await button('Preview the change').count()).toBe(0);
    expect(await textOf('.fix.first')()).toContain('rollout undo');
    await writeFile(settings, '{}');
  });

  test('the user’s list locks an open preview, and the remote machine’s list does not replace it', async () => {
    await button('Preview the change').click();
    await button('Apply to lab').waitFor();
    await editor.configure(READ_ONLY, ['lab']);
    await expect.poll(textOf('.preview'), soon).toContain('The context lab is read-only');
    expect(await button('Apply to lab').count()).toBe(0);

    // The status bar shows when the remote settings have been read.
    const remote = join(editor.dataFolder, 'Machine/settings.json');
    const statusBar = editor.page.locator('.part.statusbar');
    await writeFile(remote, JSON.stringify({ [READ_ONLY]: ['staging'], 'workbench.statusBar.visible': false }));
    await statusBar.waitFor({ state: 'hidden' });
    await editor.screenshot('fix-locked');
    await button('Close').click();
    await editor.webview().locator('.preview').waitFor({ state: 'detached' });
    expect(await textOf('header')()).toContain('Read-only');
    await writeFile(remote, '{}');
    await statusBar.waitFor();
    await editor.configure(READ_ONLY);
  });

  test('Apply leads to "Recovered", and the change is in the output channel', async () => {
    await button('Preview the change').click();
    const headings = await editor
      .webview()
      .locator('body')
      .evaluateHandle((body) => {
        const seen: string[] = [];
        const note = () => seen.push(body.querySelector('.repair h3')?.textContent?.trim() ?? '');
        new MutationObserver(note).observe(body, { subtree: true, childList: true, characterData: true });
        return seen;
      });
    await button('Apply to lab').click();
    await expect.poll(textOf('.repair h3'), soon).toBe('Recovered');
    expect(await headings.jsonValue()).toContainEqual(expect.stringMatching(/^(Applied|Cause cleared)/));
    await expect.poll(textOf('h1'), soon).toBe('checkout is healthy.');
    expect(await stage.rolloutStatus('deploy/checkout')).toContain('successfully rolled out');
    await button('Undo…').waitFor();
    await editor.screenshot('fix-recovered');

    await editor.runCommand('Watchglass: Show Output');
    await expect
      .poll(() => editor.outputText(), soon)
      .toContain('Roll back to revision 1: changed Deployment repairs/checkout');
    await editor.execute('workbench.action.closePanel');
  });

  test('Undo is there after a reload, and its password is in no file', { tags: 'slow' }, async () => {
    await editor.reload();
    await expect.poll(textOf('.repair'), soon).toContain('Undo is kept until');
    await editor.screenshot('fix-reloaded');
    await button('Undo…').click();
    await expect.poll(textOf('.diff'), soon).toMatch(/\+\s+value: 1O/);
    await button('Cancel').click();
    expect((await run('grep', ['-rl', PASSWORD, editor.dataFolder], { check: false })).stdout).toBe('');
    expect(JSON.stringify(await editor.page.context().storageState({ indexedDB: true }))).not.toContain(PASSWORD);
  });

  test('a live log has the fix as a quick fix', async () => {
    await sidebar.clickButton('thumbnails', 'Show Logs');
    await editor.page.locator('.codelens-decoration').getByText('Fix…').first().waitFor();
    await editor.page.locator('.editor-instance .view-line').first().click();
    await editor.page.keyboard.press('Control+.');
    await editor.pick(/^Raise the memory limit/);
    await expect.poll(textOf('.preview'), soon).toContain('Change Deployment repairs/thumbnails');
    await editor.page.keyboard.press('Escape');
    await editor.webview().locator('.preview').waitFor({ state: 'detached' });
  });

  test('a row’s wrench opens the preview, whose amount can be edited', async () => {
    await sidebar.clickButton('thumbnails', 'Fix…');
    await expect.poll(textOf('.diff'), soon).toContain('memory: 64Mi');
    await editor.webview().getByLabel('memory').fill('96Mi');
    expect(await button('Apply to lab').count()).toBe(0);
    await editor.page.keyboard.press('Enter');
    await expect.poll(textOf('.diff'), soon).toContain('memory: 96Mi');
    await editor.setTheme('light');
    await editor.screenshot('fix-amount');
    await button('Apply to lab').click();
    await expect.poll(textOf('.repair h3'), soon).toBe('Recovered');
    const { spec } = await stage.get('deployment', 'thumbnails');
    expect(spec.template.spec.containers[0].resources.limits).toEqual({ memory: '96Mi' });
  });

  test('the keyboard alone leads from a red row to "Recovered"', { tags: 'slow' }, async () => {
    await editor.closeAllEditors();
    await stage.apply(checkout('2O'));
    await expect.poll(spokenRow('checkout'), soon).toContain('crashes since POOL_SIZE changed');
    const keyboard = keyboardOf(editor);
    await keyboard.openRow('checkout');
    await expect.poll(textOf('h1'), soon).toContain('POOL_SIZE');
    await editor.page.keyboard.press('Control+1');
    await keyboard.press('Preview the change');
    await keyboard.press('Apply to lab');
    await expect.poll(textOf('h1'), soon).toBe('checkout is healthy.');
    await expect.poll(textOf('.repair h3'), soon).toBe('Recovered');
  });

  test('Helm rolls a release back in a terminal, with its ConfigMap', async () => {
    const release = new Release(stage, 'billing');
    await release.install(configured('invoices', '50'));
    await release.upgrade(configured('invoices', '5O'));
    await expect.poll(spokenRow('invoices'), soon).toMatch(/crashes|fails/);
    await sidebar.row('invoices').click();
    await expect
      .poll(textOf('.fix.first'), soon)
      .toContain(`helm rollback billing 1 -n ${namespace} --kube-context lab`);
    await button('Preview the change').click();
    await expect.poll(textOf('.diff'), soon).toMatch(/-revision 2, deployed.*\n\+revision 1, superseded/);
    await editor.screenshot('helm-preview');
    await button('Run Helm on lab').click();
    await editor.page.locator('.part.panel').getByText('helm rollback').first().waitFor();
    await expect.poll(textOf('h1'), soon).toBe('invoices is healthy.');
    expect((await stage.get('configmap', 'invoices')).data).toEqual({ BATCH_SIZE: '50' });
    await editor.screenshot('helm-terminal');
  });
});
