import { delimiter } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { deployment, quota } from '../harness/manifests';
import { startRelay } from '../harness/relay';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const NAMES = ['east', 'west'] as const;
const sites = {} as Record<(typeof NAMES)[number], { stage: Stage; relay: Awaited<ReturnType<typeof startRelay>> }>;
let editor: Editor;
let sidebar: ReturnType<typeof sidebarOf>;
const spoken = async () => (await sidebar.spoken()).join('\n');
const panel = () => editor.webview().locator('main').innerText();
const statusItems = async () =>
  (await editor.page.locator('.statusbar-item[id*="watchglass.status"]').allInnerTexts()).map((text) => text.trim());
const diagnose = (context: string) =>
  editor.inHost(
    `void vscode.commands.executeCommand('watchglass.diagnoseRollout', { kind: 'Deployment', namespace: 'west', name: 'web', context: '${context}' })`,
  );

/** Ends the newest worker. The timer that would start it again runs only when the result is called. */
async function endWorker() {
  await editor.inHost(`{
    const [worker, real] = [workers.at(-1), setTimeout];
    const hold = (run) => void (globalThis.restartWorker = run);
    worker.prependOnceListener('exit', () => (setTimeout = (run, ms, ...rest) => ms >= 1000 && /onCrash/.test(Error().stack.split('\\n')[2]) ? hold(run) : real(run, ms, ...rest)));
    worker.once('exit', () => (setTimeout = real));
    worker.terminate();
  }`);
  return () => editor.inHost('restartWorker()');
}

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
  await expect.poll(() => sidebar.badge.innerText(), soon).toBe('1');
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
  await editor.closeAllEditors();
});

test('the picker lists the rollouts of both, and a command can name a context only if it is open', async () => {
  await editor.runCommand('Watchglass: Diagnose Rollout');
  await editor.pick('east-cluster · east · Deployment');
  await expect.poll(panel, soon).toMatch(/east-cluster[^]*scaled to 0/i);
  await diagnose('north-cluster');
  await editor.page.getByText('The context north-cluster is not open.').first().waitFor();
  await diagnose('west-cluster');
  await expect.poll(panel, soon).toMatch(/west-cluster[^]*quota/i);
});

test('when a worker dies, its rows and its panel say that they are out of date, and then catch up', async () => {
  const restart = await endWorker();
  await expect.poll(spoken, soon).toContain('west-cluster, cluster, out of date, stopped');
  await expect
    .poll(sidebar.spoken, soon)
    .toEqual([...BOTH.slice(0, 3), ...BOTH.slice(3).map(() => expect.stringContaining('out of date'))]);
  await expect.poll(panel, soon).toContain('Out of date');
  await editor.screenshot('worker-stopped');
  await restart();
  await expect.poll(sidebar.spoken, soon).toEqual(BOTH);
  await expect.poll(panel, soon).not.toContain('Out of date');

  // This time by its own timer.
  await editor.inHost('workers.at(-1).terminate()');
  await sites.west.stage.apply(deployment('web', { replicas: 2 }));
  await expect.poll(spoken, soon).toContain('web, Deployment, error, quota full · 0/2 ready');
  await expect.poll(panel, soon).not.toContain('Out of date');
});

test('without background watching, only what is on screen keeps its watches', async () => {
  // The setting starts a timer that looks every 15 s.
  await editor.inHost('{ const real = setInterval; setInterval = (run, ms) => real(run, ms === 15_000 ? 1000 : ms) }');
  await editor.configure('watchglass.watchInBackground', false);
  await editor.execute('workbench.view.explorer');
  await expect.poll(statusItems, soon).toEqual(['west-cluster: 1 failing']);
  await expect.poll(sites.east.relay.open, soon).toBe(0);
  expect(sites.west.relay.open()).toBeGreaterThan(0);
  await sites.east.stage.apply(deployment('later', { replicas: 0 }));
  await sidebar.open();
  await expect.poll(spoken, soon).toContain('later, Deployment, idle');
});

test('an agent’s tools read the open contexts, and no other', async () => {
  const invoke = (tool: string, input: object, expected: string) =>
    editor.inHost(`vscode.lm.invokeTool('watchglass_${tool}', { input: ${JSON.stringify(input)} })
      .then(({ content }) => content[0].value, ({ message }) => 'Thrown: ' + message)
      .then((text) => { if (!/${expected}/.test(text)) throw new Error(text); })`);
  const west = { target: 'deploy/web', context: 'west-cluster' };
  await expect(invoke('diagnose', west, '^Root cause: admission.quota')).resolves.toBeUndefined();
  await invoke('diagnose', {}, 'Context east-cluster');
  await invoke('logs', west, '^There are no logs[^]*Quota none');
  await invoke('explain', { text: 'x509: certificate signed by unknown authority' }, '^Root cause: api.tls');
  await invoke('diagnose', { context: 'north-cluster' }, '^Thrown: [^]*only context east-cluster and west-cluster');
});

test('both are there again after a reload', { tags: 'slow' }, async () => {
  await editor.reload();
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
  await expect.poll(statusItems, soon).toEqual([]);

  await sidebar.row('west-cluster is closed').click();
  await expect.poll(spoken, soon).toContain('web, Deployment, error');
});
