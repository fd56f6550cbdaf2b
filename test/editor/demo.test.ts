import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { keyboardOf } from '../harness/editor/keyboard';
import { sidebarOf } from '../harness/editor/sidebar';
import { textEditorOf } from '../harness/editor/text-editor';
import { scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { checkout } from '../harness/lab/system/paths';
import { deployment } from '../harness/manifests';

const { folder } = scratchFolder();
let editor: Editor;
let sidebar: ReturnType<typeof sidebarOf>;
const rollouts = async () => (await sidebar.spoken()).filter((row) => /, (Deployment|\w+Set|\w*Job|pod),/.test(row));
const names = async () => (await rollouts()).map((row) => row.split(',')[0]);

beforeAll(async () => {
  editor = await openEditor({
    vsix: packagedVsix(),
    kubeconfig: join(attachLab().stateDir, 'no-such-kubeconfig'),
  });
  sidebar = sidebarOf(editor);
});
afterAll(() => editor?.close());

test('without a kubeconfig, the sidebar says so and offers the demo', async () => {
  await sidebar.open();
  await sidebar.welcome.getByText('No kubeconfig was found.').waitFor();
  await editor.screenshot('welcome');
  await sidebar.welcome.getByRole('button', { name: 'Open Demo' }).click();
  await expect.poll(rollouts, soon).toContain('worker, Deployment, error, quota full · 0/2 updated');
  expect((await sidebar.spoken())[0]).toMatch(/^Demo, recording, recorded /);
});

test('unhealthy rows come first', async () => {
  const all = await names();
  const shop = all.slice(all.indexOf('checkout'));
  expect(shop.slice(0, 7)).toEqual(['checkout', 'payments', 'pricing', 'search', 'storefront', 'thumbnails', 'cache']);
});

test('one click on a red row gives the cause, in each theme', async () => {
  await sidebar.row('checkout').click();
  await expect.poll(() => editor.webview().locator('h1').innerText(), soon).toContain('POOL_SIZE');
  const backgrounds = new Set();
  for (const theme of ['light', 'high-contrast', 'dark'] as const) {
    await editor.setTheme(theme);
    await editor.webview().locator(`body.vscode-${theme}`).waitFor();
    backgrounds.add(
      await editor
        .webview()
        .locator('main > .fix.first')
        .evaluate((box) => getComputedStyle(box).backgroundColor),
    );
    await editor.screenshot(`demo-${theme}`);
  }
  expect(backgrounds.size).toBe(3);
});

test('the panel shows a chain of three, and comes back after being hidden', async () => {
  await sidebar.row('cert-issuer').click();
  const causes = () => editor.webview().locator('.chain .cause').allInnerTexts();
  await expect.poll(causes, soon).toEqual(['network.wrong-pod-subnet', 'container.crash', 'rollout.stalled']);
  await editor.screenshot('demo-chain');
  await editor.execute('workbench.action.files.newUntitledFile');
  await editor.closeEditor();
  await expect.poll(causes, soon).toHaveLength(3);
});

test('a route and a custom resource that have a problem have a row, which gives the cause', async () => {
  await editor.runCommand('Watchglass: Filter');
  await editor.page.locator('.quick-input-box input:focus').waitFor();
  await editor.page.keyboard.type('warehouse\n');
  await expect.poll(names, soon).toEqual(['wishlist']);
  const headline = () => editor.webview().locator('h1').innerText();
  await sidebar.row('gifts').click();
  await expect.poll(headline, soon).toContain('port 8080 of Service wishlist');
  await sidebar.row('stock-levels').click();
  await expect.poll(headline, soon).toContain('larger than available brokers');
  await editor.screenshot('demo-custom-resource');
  await editor.runCommand('Watchglass: Clear Filter');
});

test('a finished rollout behind a stalling proxy is told apart from a stuck one', async () => {
  await editor.runCommand('Watchglass: Diagnose Rollout');
  await editor.page.getByPlaceholder('Search by name').fill('catalog');
  await editor.pick('catalog');
  await expect.poll(() => editor.webview().locator('h1').innerText(), soon).toBe('catalog is healthy.');
  expect(await editor.webview().locator('.answer').innerText()).toContain(
    'Only your view of it is stuck: watches stall on HTTP/2',
  );
  await editor.screenshot('demo-only-the-view');
  await sidebarOf(editor, 'Streams')
    .row(/^quiet watches are cut at 60/)
    .click();
  await expect.poll(() => editor.webview().locator('.tick.found').innerText(), soon).toMatch(/^60/);
  await editor.screenshot('demo-idle-timeout');
});

test('the hover gives the cause, the proof, the impact and the last exit', async () => {
  const hover = await sidebar.hover('thumbnails', 'memory limit');
  await expect
    .poll(() => hover.innerText(), soon)
    .toMatch(/memory limit of 32Mi[^]*OOMKilled[^]*Impact:[^]*Since:[^]*Last exit: code 137[^]*Diagnose/);
  await editor.screenshot('demo-hover');
});

test('a rollout opens to its pods and their containers', async () => {
  await sidebar.row('storefront').locator('.monaco-tl-twistie').click();
  await sidebar
    .row(/^storefront-/)
    .locator('.monaco-tl-twistie')
    .click();
  await expect.poll(sidebar.spoken, soon).toContain('app, container, error, image not found: storefront:2.4.1');
  await sidebar.row('storefront').locator('.monaco-tl-twistie').click();
});

test('Show Problems Only and Filter narrow the tree', async () => {
  await editor.runCommand('Watchglass: Show Problems Only');
  await expect.poll(names, soon).not.toContain('catalog');
  await editor.runCommand('Watchglass: Filter');
  await editor.page.getByText('Show only rollouts whose').waitFor();
  await editor.page.locator('.quick-input-box input:focus').waitFor();
  await editor.page.keyboard.type('memory\n');
  await expect.poll(names, soon).toEqual(['thumbnails']);
  await editor.runCommand('Watchglass: Clear Filter');
  await editor.runCommand('Watchglass: Show All');
  await expect.poll(names, soon).toContain('catalog');
});

test('a row copies its name, and opens its YAML read-only with secrets masked', async () => {
  const choose = (item: string) => editor.chooseFromMenu(sidebar.row('checkout'), item);
  await choose('Copy or Save > Copy Name');
  await expect.poll(() => editor.page.evaluate(() => navigator.clipboard.readText()), soon).toBe('checkout');
  await choose('Open YAML');
  const lines = editor.page.locator('.editor-instance .view-lines');
  await expect.poll(() => lines.innerText(), soon).toMatch(/kind:\sDeployment/);
  await lines.click();
  await editor.page.keyboard.type('x');
  await editor.page.getByText('Cannot edit in read-only editor').first().waitFor();
  await editor.page.keyboard.press('Control+A');
  await editor.page.keyboard.press('Control+C');
  await expect
    .poll(() => editor.page.evaluate(() => navigator.clipboard.readText()), soon)
    .toMatch(/name: DB_PASSWORD\s+value: "\[redacted/);
});

test('the keyboard reaches a row’s buttons and its menu', async () => {
  const { page } = editor;
  await keyboardOf(editor).openRow('thumbnails');
  await expect.poll(() => editor.webview().locator('h1').innerText(), soon).toContain('memory limit');
  await page.keyboard.press('Shift+F10');
  await page.getByRole('menuitem', { name: 'Open YAML' }).waitFor();
  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  await expect.poll(() => sidebar.row('thumbnails').locator(':focus').getAttribute('aria-label'), soon).toBe('Fix…');
});

test('F8 goes to the mark in a text', async () => {
  await editor.closeAllEditors();
  const refusal = 'pods "till-0" is forbidden: exceeded quota: team, requested: pods=1, used: pods=4, limited: pods=4';
  await editor.page.evaluate((text) => navigator.clipboard.writeText(text), `starting\nstill starting\n${refusal}\n`);
  await editor.runCommand('Watchglass: Explain Clipboard');
  const text = textEditorOf(editor);
  await expect.poll(text.gutter, soon).toEqual(['3 cause-error']);
  await expect.poll(text.problemCount, soon).toBe(1);
  await editor.page.keyboard.press('F8');
  await expect.poll(text.cursor, soon).toMatch(/^Ln 3,/);
  await expect.poll(() => text.group.locator('.marker-widget').innerText(), soon).toContain('admission.quota');
});

test('Open Dump Folder reads what kubectl cluster-info dump wrote', async () => {
  const lab = attachLab();
  const namespace = 'dumped';
  await lab.namespace(namespace);
  const web = deployment('web', { pod: { serviceAccountName: 'absent' } });
  await lab.apply({ ...web, metadata: { name: 'web', namespace } });
  await lab.kubectl(['-n', namespace, 'wait', 'deployment/web', '--for=condition=ReplicaFailure']);
  const dump = join(folder, 'cluster-state');
  await lab.kubectl(['cluster-info', 'dump', '--namespaces', namespace, '--output-directory', dump]);
  await lab.deleteNamespace(namespace);

  await editor.runCommand('Watchglass: Open Dump Folder');
  await editor.chooseFile(`${dump}/`);
  await expect.poll(async () => (await sidebar.spoken())[0], soon).toMatch(/^cluster-state, recording/);
  await sidebar.row('web').click();
  await expect.poll(() => editor.webview().locator('h1').innerText(), soon).toContain('absent');
  await editor.screenshot('dump-folder');
});

test('usage is drawn beside its limits, with words for a screen reader', async () => {
  await editor.runCommand('Watchglass: Open Recording');
  await editor.chooseFile(join(checkout, 'test/cases/container.memory-near-limit/memory-near-limit.recording.json.gz'));
  const memory = editor.webview().getByRole('meter', { name: 'app memory' });
  await expect.poll(() => memory.getAttribute('aria-valuetext'), soon).toMatch(/^\S+Mi of 64Mi \(9\d%\)$/);
  const [used, track] = await Promise.all(['.used', '.track'].map((part) => memory.locator(part).boundingBox()));
  expect(Math.floor((used!.width / track!.width) * 10)).toBe(9);
  for (const theme of ['light', 'dark'] as const) {
    await editor.setTheme(theme);
    await editor.webview().locator(`body.vscode-${theme}`).waitFor();
    await editor.screenshot(`usage-${theme}`);
  }
});

test.for([
  ['admission.mutated', 'injected-variable'],
  ['config.stale', 'old-password'],
  ['container.cpu-throttled', 'throttled-and-killed'],
  ['helm.release-pending', 'helm-interrupted'],
  ['probe.flapping', 'flapping'],
  ['volume.full', 'filling-volumes'],
])('the panel names %s, as the lab caused it', async ([cause, name]) => {
  const file = join(checkout, `test/cases/${cause}/${name}.recording.json.gz`);
  await editor.inHost(`vscode.commands.executeCommand('watchglass.openRecording', vscode.Uri.file('${file}'))`);
  await editor.execute('watchglass.diagnoseRollout', { kind: 'Namespace', name });
  await expect.poll(() => editor.webview().locator('.chain .cause').first().innerText(), soon).toBe(cause);
});
