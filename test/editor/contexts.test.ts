import { delimiter } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEditor, packagedVsix, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, quota } from '../harness/manifests';
import { startRelay } from '../harness/relay';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const soon = { timeout: 45_000, interval: 200 };
const NAMES = ['east', 'west'] as const;
const sites = {} as Record<(typeof NAMES)[number], { stage: Stage; relay: Awaited<ReturnType<typeof startRelay>> }>;
let editor: Editor;
let sidebar: ReturnType<typeof sidebarOf>;
const spoken = async () => (await sidebar.spoken()).join('\n');
const panel = () => editor.webview().locator('main').innerText();
const statusItems = async () =>
  (await editor.page.locator('.statusbar-item[id*="watchglass.status"]').allInnerTexts()).map((text) => text.trim());
const diagnose = (context: string) =>
  `() => vscode.commands.executeCommand('watchglass.diagnoseRollout', { kind: 'Deployment', namespace: 'west', name: 'web', context: '${context}' })`;

// Each context has its own route, and a user who can read only its own namespace. A request sent by the wrong one fails.
beforeAll(async () => {
  const kubeconfigs = [];
  for (const name of NAMES) {
    const [stage, relay] = [await Stage.create(lab, name), await startRelay(lab.server)];
    sites[name] = { stage, relay };
    await stage.apply(quota('none', { pods: '0' }));
    await waitFor('the quota to count', async () => (await stage.get('quota', 'none')).status?.used);
    await stage.apply(deployment('web', { replicas: name === 'west' ? 1 : 0 }));
    const [user, context] = [`${name}-reader`, `${name}-cluster`];
    kubeconfigs.push(await reader(lab, { user, context, namespace: name, resources: ['*'], server: relay.url }));
  }
  editor = await openEditor({
    vsix: packagedVsix(),
    kubeconfig: kubeconfigs.join(delimiter),
    settings: { 'watchglass.watchInBackground': false },
    companion: {
      'Test: Diagnose in West': diagnose('west-cluster'),
      'Test: Diagnose in North': diagnose('north-cluster'),
      'Test: End the Last Worker': '() => workers.at(-1).terminate()',
    },
  });
  sidebar = sidebarOf(editor);
});
afterAll(async () => {
  await editor?.close();
  for (const { relay } of Object.values(sites)) relay.close();
  await Promise.all(NAMES.map((name) => lab.deleteNamespace(name)));
});

const BOTH = [
  'east-cluster, cluster, east',
  'east, namespace',
  'web, Deployment, idle, scaled to 0',
  'west-cluster, cluster, west',
  'west, namespace, 1 of 1 failing',
  'web, Deployment, error, quota full · 0/1 ready',
];

test('a second context opens below the first, and each has its own status', async () => {
  await sidebar.open();
  await expect.poll(sidebar.spoken, soon).toEqual(BOTH.slice(0, 3));
  expect(sites.west.relay.connections()).toBe(0);
  await editor.runCommand('Watchglass: Open Another Context');
  await editor.pick('west-cluster');
  await expect.poll(sidebar.spoken, soon).toEqual(BOTH);
  await expect.poll(statusItems, soon).toEqual(['east-cluster: no problems', 'west-cluster: 1 failing']);
  expect(await sidebar.badge.innerText()).toBe('1');
  await expect.poll(sidebarOf(editor, 'Streams').spoken, soon).toContain('east-cluster, heading');
});

test('a row, a fix and a link stay in their own context', async () => {
  await editor.page.getByLabel('web, Deployment, error').click();
  await expect.poll(panel, soon).toMatch(/west-cluster[^]*quota/i);
  await editor.screenshot('two-contexts');
  await editor.webview().getByRole('button', { name: 'Preview the change' }).first().click();
  await expect.poll(panel, soon).toMatch(/west-reader|may not|permission/);
  await editor.webview().locator('header').getByRole('button', { name: /web/ }).first().click();
  await expect
    .poll(() => editor.page.locator('.editor-instance .view-lines').innerText(), soon)
    .toMatch(/namespace:.west/);
  await editor.runCommand('View: Close All Editors');
});

test('the picker lists the rollouts of both, and a command can name a context only if it is open', async () => {
  await editor.runCommand('Watchglass: Diagnose Rollout');
  await editor.pick('east-cluster · east · Deployment');
  await expect.poll(panel, soon).toMatch(/east-cluster[^]*scaled to 0/i);
  await editor.runCommand('Test: Diagnose in North');
  await editor.page.getByText('The context north-cluster is not open.').first().waitFor();
  await editor.runCommand('Test: Diagnose in West');
  await expect.poll(panel, soon).toMatch(/west-cluster[^]*quota/i);
});

test('when a worker dies, its rows and its panel say that they are out of date, and then catch up', async () => {
  await editor.runCommand('Test: End the Last Worker');
  await expect.poll(spoken, { ...soon, interval: 50 }).toContain('west-cluster, cluster, out of date, stopped');
  expect(await sidebar.spoken()).toEqual([
    ...BOTH.slice(0, 3),
    ...BOTH.slice(3).map(() => expect.stringContaining('out of date')),
  ]);
  await expect.poll(sidebar.spoken, soon).toEqual(BOTH);

  // The second wait is longer.
  await editor.runCommand('Test: End the Last Worker');
  await expect.poll(panel, { ...soon, interval: 50 }).toContain('Out of date');
  await editor.screenshot('worker-stopped');
  await sites.west.stage.apply(deployment('web', { replicas: 2 }));
  await expect.poll(spoken, soon).toContain('web, Deployment, error, quota full · 0/2 ready');
  await expect.poll(panel, soon).not.toContain('Out of date');
});

test('without background watching, only what is on screen keeps its watches', async () => {
  await editor.runCommand('View: Show Explorer');
  await expect.poll(statusItems, soon).toEqual(['west-cluster: 1 failing']);
  await expect.poll(sites.east.relay.open, soon).toBe(0);
  expect(sites.west.relay.open()).toBeGreaterThan(0);
  await sites.east.stage.apply(deployment('later', { replicas: 0 }));
  await sidebar.open();
  await expect.poll(spoken, soon).toContain('later, Deployment, idle');
});

test('both are there again after a reload', async () => {
  await editor.runCommand('Developer: Reload Window');
  await editor.page.waitForEvent('load');
  await expect.poll(spoken, soon).toMatch(/^east-cluster, cluster[^]*west-cluster, cluster[^]*quota full/);
});

test('a closed context is no longer contacted, the last one too', async () => {
  await editor.runCommand('Watchglass: Close Context');
  await editor.pick('east-cluster');
  await expect.poll(spoken, soon).toMatch(/^west-cluster, cluster/);
  await expect.poll(sites.east.relay.open, soon).toBe(0);

  await editor.runCommand('Watchglass: Close Context');
  await expect.poll(sidebar.spoken, soon).toEqual(['west-cluster is closed, notice, click to open']);
  await expect.poll(sites.west.relay.open, soon).toBe(0);
  expect(await statusItems()).toEqual([]);

  await sidebar.row('west-cluster is closed').click();
  await expect.poll(spoken, soon).toContain('web, Deployment, error');
});
