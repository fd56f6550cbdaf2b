import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { keyboardOf } from '../harness/editor/keyboard';
import { sidebarOf } from '../harness/editor/sidebar';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, quota } from '../harness/manifests';
import { startRelay } from '../harness/relay';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const MARKUP = '<img src=x onerror=alert(1)> [click](command:workbench.action.quit) $(zap)';
let stage: Stage;
let editor: Editor;
let sidebar: ReturnType<typeof sidebarOf>;
let relay: Awaited<ReturnType<typeof startRelay>>;
let kubeconfigs: string[];
let written: string[];
const spoken = async () => (await sidebar.spoken()).join('\n');

beforeAll(async () => {
  stage = await Stage.create(lab, 'team-a');
  await lab.namespace('team-b');
  await stage.apply(quota('none', { pods: '0' }));
  await waitFor('the quota to count', async () => (await stage.get('quota', 'none')).status?.used);
  relay = await startRelay(lab.server);
  kubeconfigs = [
    await reader(lab, { user: 'member', namespace: 'team-a', resources: ['*'], server: relay.url }),
    await lab.userKubeconfig({ user: 'admin', groups: ['system:masters'], context: 'everything', namespace: 'team-b' }),
  ];
  written = kubeconfigs.map((file) => readFileSync(file, 'utf8'));
  editor = await openEditor({ vsix: packagedVsix(), kubeconfig: kubeconfigs.join(delimiter) });
  sidebar = sidebarOf(editor);
});
afterAll(async () => {
  await editor?.close();
  relay?.close();
  await Promise.all(['team-a', 'team-b', 'team-c'].map((name) => lab.deleteNamespace(name)));
});

test('the cluster is not contacted before the view is opened', async () => {
  // This proves that the extension is active, and needs only the kubeconfig.
  await editor.runCommand('Watchglass: Choose Context');
  await editor.page.locator('.quick-input-widget').getByText('everything').waitFor();
  await editor.page.keyboard.press('Escape');
  expect(relay.connections()).toBe(0);
});

test('a user with permissions in one namespace gets that one, and is told that it is empty', async () => {
  await sidebar.open();
  await expect
    .poll(sidebar.spoken, soon)
    .toEqual(['lab, cluster, team-a', 'team-a, namespace', 'No workloads, notice, click to choose namespaces']);
});

test('a stuck rollout is marked at once, and markup from the cluster stays text', async () => {
  await stage.apply(deployment('web', { replicas: 0 }));
  await expect.poll(spoken, soon).toContain('web, Deployment, idle, scaled to 0');
  await stage.apply(deployment('web', { env: { BANNER: 'hello' } }));
  await expect.poll(spoken, soon).toContain('web, Deployment, error, quota full · 0/1 ready');
  await stage.apply(deployment('web', { env: { BANNER: MARKUP } }));
  // The row is being redrawn for that change just now.
  await sidebar.row('web').click();
  await expect.poll(() => editor.webview().locator('main').innerText(), soon).toContain(MARKUP);
  expect(await editor.webview().locator('img, a').count()).toBe(0);
});

test('with traffic dropped it greys and says since when, then catches up by itself', async () => {
  relay.drop();
  await expect
    .poll(spoken, soon)
    .toMatch(/^lab, cluster, out of date, last confirmed \d\d:\d\d:\d\d\nDisconnected: no answer/);
  expect(await spoken()).toContain('web, Deployment, out of date');
  await expect.poll(() => sidebar.status.innerText(), soon).toContain('disconnected');
  await expect
    .poll(() => editor.webview().locator('.freshness').innerText(), soon)
    .toContain('Disconnected · last confirmed');
  await editor.screenshot('disconnected');

  await stage.apply(deployment('meanwhile', { replicas: 0 }));
  relay.restore();
  await expect.poll(spoken, soon).toContain('meanwhile, Deployment, idle, scaled to 0');
  await expect.poll(spoken, soon).not.toContain('out of date');
});

/** As on a busy machine: VS Code's order to focus is posted before a picker opens, and reaches the panel after. */
function slowDownWebviews() {
  const post = Reflect.get(MessagePort.prototype, 'postMessage');
  const stall = () =>
    setTimeout(() => {
      for (const until = performance.now() + 80; performance.now() < until;);
    });
  MessagePort.prototype.postMessage = function (this: MessagePort, ...args: any[]) {
    if (args[0]?.channel) setTimeout(() => Reflect.apply(post, this, args), 400);
    else Reflect.apply(post, this, args);
  };
  window.addEventListener('blur', stall);
  return () => {
    MessagePort.prototype.postMessage = post;
    window.removeEventListener('blur', stall);
  };
}

test.for(['Choose Namespaces', 'Choose Context', 'Diagnose Rollout', 'Filter'])(
  '%s has the keyboard when it opens over a focused panel',
  async (title, { onTestFinished }) => {
    const { page } = editor;
    const question = page.locator('.quick-input-widget .quick-input-title', { hasText: title });
    await editor.webview().locator('h1').click();
    const restore = await page.evaluateHandle(slowDownWebviews);
    onTestFinished(() => restore.evaluate((run) => run()));
    await editor.runCommand(`Watchglass: ${title}`);
    await question.waitFor();
    await page.waitForTimeout(500);
    await page.keyboard.type('we');
    expect(await page.locator('.quick-input-box input').inputValue()).toBe('we');
    await page.keyboard.press('Escape');
    await question.waitFor({ state: 'hidden' });
  },
);

test('Enter diagnoses a row that has no fault', async () => {
  await keyboardOf(editor).openRow('meanwhile');
  await expect.poll(() => editor.webview().locator('h1').innerText(), soon).toBe('Scaled to 0. No fault found.');
});

async function typeNamespace(typed: string, offered: RegExp) {
  await editor.runCommand('Watchglass: Choose Namespaces');
  await editor.page.getByPlaceholder('Tick namespaces').fill(typed);
  await expect
    .poll(() => editor.page.locator('.quick-input-widget .monaco-list-row').allInnerTexts(), soon)
    .toEqual([expect.stringMatching(offered)]);
  await editor.page.keyboard.press('Enter');
}

test('a namespace that the user may not read says so', async () => {
  await typeNamespace('team-b', /^team-b$/);
  await expect
    .poll(sidebar.spoken, soon)
    .toEqual(['lab, cluster, team-b', 'Forbidden: may not list pods, notice, click to choose namespaces']);
  await expect.poll(() => sidebar.status.innerText(), soon).toContain('cannot read');
  await editor.screenshot('forbidden');
});

test('another context can be chosen, and no kubeconfig is written', async () => {
  await editor.runCommand('Watchglass: Choose Context');
  await editor.pick('everything');
  await expect
    .poll(spoken, soon)
    .toMatch(/^everything, cluster, all namespaces\n[^]*team-a, namespace, 1 of 2 failing/);
  expect(kubeconfigs.map((file) => readFileSync(file, 'utf8'))).toEqual(written);
});

test('a part of a name means the namespace that has it', async () => {
  await typeNamespace('eam-b', /^team-b$/);
  await expect.poll(spoken, soon).toMatch(/^everything, cluster, team-b\nteam-b, namespace/);
  await expect.poll(() => sidebar.status.innerText(), soon).toContain('no problems');
});

test('a namespace that does not exist says so, until it is created', async () => {
  await typeNamespace('team-c', /^team-c\s*does not exist$/);
  await expect
    .poll(sidebar.spoken, soon)
    .toEqual(['everything, cluster, team-c', 'team-c does not exist, notice, click to choose namespaces']);
  await expect.poll(() => sidebar.status.innerText(), soon).toContain('everything: team-c does not exist');
  await editor.screenshot('no-such-namespace');
  await lab.namespace('team-c');
  await expect.poll(() => sidebar.status.innerText(), soon).toContain('no problems');
});
