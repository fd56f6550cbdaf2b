import { copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { textEditorOf } from '../harness/editor/text-editor';
import { scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { checkout } from '../harness/lab/system/paths';
import { deployment } from '../harness/manifests';

const lab = attachLab();
const namespace = 'first-run';
const { folder, write } = scratchFolder();
const kubeconfig = join(folder, 'chosen-config');
let editor: Editor;
let sidebar: ReturnType<typeof sidebarOf>;

const headline = () => editor.webview().locator('h1').innerText();
const lastTick = () => editor.page.locator('[data-done-step-id$="#cluster"]').getAttribute('aria-checked');
const spoken = async () => (await sidebar.spoken()).join('\n');

/** The lab, under this name. */
function useContext(name: string) {
  const config = parse(readFileSync(lab.kubeconfig, 'utf8'));
  const contexts = [{ ...config.contexts[0], name }];
  renameSync(write({ ...config, contexts, 'current-context': name }), kubeconfig);
}

async function offeredCommands() {
  await editor.page.keyboard.press('F1');
  await editor.page.locator('.quick-input-box input').fill('>Watchglass: ');
  const rows = editor.page.locator('.quick-input-widget .monaco-list-row .label-name', { hasText: /^Watchglass: / });
  await rows.first().waitFor();
  const titles = await rows.allInnerTexts();
  await editor.page.keyboard.press('Escape');
  return titles.map((title) => title.replace('Watchglass: ', '')).filter((title) => !title.startsWith('Focus on'));
}

async function takeStep(title: string, button: string) {
  await editor.page.locator('.getting-started-step', { hasText: title }).first().click();
  // VS Code hides the step's page when the walkthrough is narrow.
  await editor.page.locator('.getting-started-media').waitFor();
  await editor.page.locator('.getting-started-step.expanded').getByText(button, { exact: true }).click();
}

beforeAll(async () => {
  await lab.namespace(namespace);
  useContext('east');
  write(
    'Error from server (Forbidden): pods is forbidden: User "ann" cannot list resource "pods" in API group "" in the namespace "ops"\n',
    'work/paste.txt',
  );
  editor = await openEditor({
    vsix: packagedVsix(),
    kubeconfig: join(folder, 'absent'),
    folder: join(folder, 'work'),
    viewport: { width: 1440, height: 900 },
  });
  sidebar = sidebarOf(editor);
});
afterAll(async () => {
  await editor?.close();
  await lab.deleteNamespace(namespace);
});

test('with no kubeconfig there is no warning, and no command that needs a cluster', async () => {
  await sidebar.open();
  await sidebar.welcome.getByText('No kubeconfig was found.').waitFor(soon);
  expect((await offeredCommands()).sort()).toEqual([
    'Choose Kubeconfig',
    'Explain Clipboard',
    'Get Started',
    'Open Demo',
    'Open Dump Folder',
    'Open Recording',
    'Reconnect',
    'Show Output',
  ]);
  expect([await sidebar.status.count(), await editor.page.locator('.notification-toast').count()]).toEqual([0, 0]);
});

test('each step of the walkthrough shows what it promises', async () => {
  await sidebar.welcome.getByText('take the tour').click();
  await editor.page.getByRole('heading', { name: 'Watchglass Tour', level: 2 }).waitFor();
  await takeStep('Click a red row', 'Diagnose checkout');
  await expect.poll(headline, soon).toContain('since POOL_SIZE changed');
  expect(await editor.webview().locator('.changes mark').allInnerTexts()).toEqual(['0', 'O']);
  const next = await editor.page.locator('.getting-started-step', { hasText: 'Read the log' }).boundingBox();
  const steps = await editor.page.locator('.steps-container').boundingBox();
  expect(next!.y + next!.height).toBeLessThan(steps!.y + steps!.height);
  await editor.screenshot('walkthrough-diagnose');

  await takeStep('Read the log that matters', 'Show the Logs of checkout');
  await expect.poll(textEditorOf(editor).gutter, soon).toEqual(['3 cause-error']);
  const { group, line } = textEditorOf(editor);
  const [room, error] = [await group.boundingBox(), await line('FATAL').getByText('integer').boundingBox()];
  expect(error!.x + error!.width).toBeLessThan(room!.x + room!.width);
  await editor.screenshot('walkthrough-logs');
  await takeStep('See why a watch dies', 'Show a 60 s Timeout');
  await expect.poll(headline, soon).toContain('60 s');
  await editor.screenshot('walkthrough-streams');
  await takeStep("Explain someone else's paste", 'Explain a Sample');
  await expect.poll(headline, soon).toContain('may not list configmaps');
  await editor.screenshot('walkthrough-paste');
});

test('with no kubeconfig its last step offers to choose one, and is not done', async () => {
  await takeStep('Open your own cluster', 'Choose Context');
  await editor.page.locator('.quick-input-widget').getByText('Choose a kubeconfig file').waitFor();
  await editor.screenshot('walkthrough-cluster');
  await editor.page.keyboard.press('Escape');
  expect([await lastTick(), await editor.page.locator('.notification-toast').count()]).toEqual(['false', 0]);
});

test('a diagnosis of a recording comes back after a reload, with its recording', { tags: 'slow' }, async () => {
  await editor.closeAllEditors();
  await sidebar.row('thumbnails').click();
  await expect.poll(headline, soon).toContain('memory limit of 32Mi');
  await editor.reload();
  await expect.poll(headline, soon).toContain('memory limit of 32Mi');
  await expect.poll(spoken, soon).toMatch(/^Demo, recording/);
});

test('a chosen kubeconfig opens its cluster and ends the tour, and a namespace opens when it starts to fail', async () => {
  await editor.closeAllEditors();
  await editor.runCommand('Watchglass: Get Started');
  await takeStep('Open your own cluster', 'Choose Context');
  await editor.pick('Choose a kubeconfig file');
  await editor.chooseFile(kubeconfig);
  await expect.poll(spoken, soon).toMatch(/^east, cluster/);
  await expect.poll(lastTick, soon).toBe('true');
  await editor.closeAllEditors();
  const web = deployment('web');
  await lab.apply({ ...web, metadata: { name: 'web', namespace }, spec: { ...web.spec, replicas: 0 } });
  await expect.poll(spoken, soon).toContain(`${namespace}, namespace`);
  expect(await spoken()).not.toContain('web, Deployment');

  const spec = { replicas: 1, template: { spec: { serviceAccountName: 'absent' } } };
  await lab.kubectl(['-n', namespace, 'patch', 'deployment/web', '-p', JSON.stringify({ spec })]);
  await expect.poll(spoken, soon).toContain('web, Deployment, error');

  await editor.runCommand('Watchglass: Show Output');
  await expect.poll(() => editor.outputText(), soon).toContain('east: connected');
  await editor.execute('workbench.action.closePanel');
});

test('a diagnosis of a cluster comes back live', async () => {
  await sidebar.row('web').click();
  await expect.poll(headline, soon).toContain('absent');
  await editor.reload();
  await expect.poll(headline, soon).toContain('absent');
  await expect.poll(() => editor.webview().locator('.freshness').innerText(), soon).toContain('Live');
});

test('but never on another context', { tags: 'slow' }, async () => {
  await editor.reload(() => useContext('west'));
  await expect.poll(headline, soon).toBe('This was about the context east, which is no longer open.');
  await editor.screenshot('reload-other-context');
  await sidebar.row('web').click();
  await expect.poll(headline, soon).toContain('absent');
});

test('the timing of the watches comes back', { tags: 'slow' }, async () => {
  await editor.closeAllEditors();
  await editor.runCommand('Watchglass: Show Stream Timing');
  await editor.webview().locator('.lane[role=listitem]').first().waitFor();
  await editor.reload();
  await editor.webview().locator('.lane[role=listitem]').first().waitFor(soon);
  expect(await editor.webview().locator('header').innerText()).toContain('west');
});

test('a probe’s result comes back, and the probe is not run again', { tags: 'slow' }, async () => {
  await editor.runCommand('Watchglass: Probe Watch Streams');
  await editor.webview().getByText('kube-apiserver').first().waitFor(soon);
  await editor.webview().getByRole('button', { name: 'Stop' }).click();
  await editor.webview().getByRole('button', { name: 'Compare…' }).waitFor();
  const verdict = await headline();
  await editor.reload();
  await expect.poll(headline, soon).toBe(verdict);
  expect(await editor.webview().locator('header').innerText()).toContain(' · ended ');
});

test('an explained text comes back with its marks', { tags: 'slow' }, async () => {
  await editor.closeAllEditors();
  await editor.execute('workbench.view.explorer');
  const text = textEditorOf(editor);
  await text.open('paste.txt');
  await editor.runCommand('Watchglass: Explain Selection or File');
  await expect.poll(headline, soon).toContain('may not list pods');
  await editor.reload();
  await expect.poll(headline, soon).toContain('may not list pods');
  await expect.poll(text.gutter, soon).toEqual(['1 cause-error']);
});

test('an old tab gives way to the diagnosis that was opened since', { tags: 'slow' }, async () => {
  await editor.closeAllEditors();
  await editor.runCommand('Watchglass: Diagnose Rollout');
  await editor.pick('web');
  await expect.poll(headline, soon).toContain('absent');
  await textEditorOf(editor).open('paste.txt');
  await editor.reload();
  await textEditorOf(editor).line('Forbidden').waitFor();
  await editor.runCommand('Watchglass: Explain Selection or File');
  await expect.poll(headline, soon).toContain('may not list pods');
  const old = editor.page.locator('.tab', { hasText: 'Diagnosis: web' });
  await old.click();
  await old.waitFor({ state: 'detached' });
  await expect.poll(headline, soon).toContain('may not list pods');
});

test(
  'a recording comes back though the sidebar, restored with it, has begun to read the cluster',
  { tags: 'slow' },
  async () => {
    await editor.closeAllEditors();
    await editor.runCommand('Watchglass: Open Demo');
    await sidebar.row('thumbnails').click();
    await expect.poll(headline, soon).toContain('memory limit');
    await editor.reload();
    await expect.poll(headline, soon).toContain('memory limit');
    await expect.poll(spoken, soon).toMatch(/^Demo, recording/);
  },
);

test('a recording that is gone says so, and no cluster is opened in its place', { tags: 'slow' }, async () => {
  const file = join(folder, 'gone.json.gz');
  copyFileSync(join(checkout, 'media/demo.json.gz'), file);
  await editor.closeAllEditors();
  await editor.runCommand('Watchglass: Open Recording');
  await editor.chooseFile(file);
  // The demo has the same rows.
  await expect.poll(spoken, soon).toMatch(/^gone\.json\.gz, recording/);
  await sidebar.row('thumbnails').click();
  await expect.poll(headline, soon).toContain('memory limit');
  await editor.execute('workbench.view.explorer');
  rmSync(file);
  await editor.reload();
  await expect.poll(headline, soon).toMatch(/Cannot open recording .*gone/);
  await editor.page.waitForTimeout(3000);
  expect(await sidebar.status.count()).toBe(0);
  await sidebar.open();
  await expect.poll(spoken, soon).toMatch(/^west, cluster/);
});
