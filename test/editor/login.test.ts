import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { configOf, execCredential, execUser, scratchFolder } from '../harness/kubeconfigs';
import { network, readDescription } from '../harness/lab/description';
import { attachLab } from '../harness/lab/lab';
import { certificateOf, labCluster } from '../harness/logins';
import { startRelay } from '../harness/relay';
import { startTinyproxy, type Route } from '../harness/lab/routes';

const lab = attachLab();
const PROMPT = 'Open https://login.example.test/device and enter WXYZ-1234';
const UNTIL_RELEASED = 'for i in $(seq 600); do [ -e "$0.go" ] && break; sleep 0.2; done';
const { folder, write } = scratchFolder();
const kubeconfig = join(folder, 'config');
const cluster = labCluster(lab);
let editor: Editor;
let sidebar: ReturnType<typeof sidebarOf>;
let admin: Awaited<ReturnType<typeof certificateOf>>;
let tinyproxy: Route;
let usersProxy: Awaited<ReturnType<typeof startRelay>>;
let workspacesProxy: typeof usersProxy;
let workspacesPlugin: ReturnType<typeof plugin>;

const spoken = async () => (await sidebar.spoken()).join('\n');
const toast = (text: string) => editor.page.locator('.notification-toast', { hasText: text });
const expectLive = (context: string) =>
  expect.poll(spoken, soon).toMatch(new RegExp(`^${context}, cluster, all namespaces\n.*, namespace`));

/** By a rename, as most tools do it. */
const replaceKubeconfig = (content: string | object) => renameSync(write(content), kubeconfig);

/** It gives an administrator's certificate after `script`, and notes each run by its process id. */
function plugin(name: string, script = '') {
  const credential = write(execCredential({ clientCertificateData: admin.cert, clientKeyData: admin.key }));
  const file = write(`#!/bin/sh\necho $$ >> "$0.runs"\n${script}\ncat '${credential}'\n`, name);
  const runs = () => (existsSync(`${file}.runs`) ? readFileSync(`${file}.runs`, 'utf8').trim().split('\n') : []);
  return { user: execUser(file), runs };
}

// Loopback is never proxied, and only a sealed lab has another address.
describe.skipIf(readDescription(lab.stateDir).isolation === 'loopback')('logging in, from an untrusted folder', () => {
  const remote = { ...cluster, server: lab.server.replace('127.0.0.1', network.nodeIp) };

  beforeAll(async () => {
    admin = await certificateOf(lab, 'root', ['system:masters']);
    tinyproxy = await startTinyproxy(lab);
    [usersProxy, workspacesProxy] = [await startRelay(tinyproxy.url), await startRelay(tinyproxy.url)];
    workspacesPlugin = plugin('workspace/chosen-login');
    const workspaceSettings = {
      'watchglass.kubeconfig': write(configOf(cluster, workspacesPlugin.user, 'chosen-by-workspace')),
      'http.proxy': workspacesProxy.url.replace('https:', 'http:'),
    };
    write(JSON.stringify(workspaceSettings), 'workspace/.vscode/settings.json');
    replaceKubeconfig(configOf(remote, admin.user, 'proxied'));
    const settings = {
      'http.proxy': usersProxy.url.replace('https:', 'http:'),
      'security.workspace.trust.enabled': true,
      'security.workspace.trust.startupPrompt': 'never',
    };
    editor = await openEditor({
      vsix: packagedVsix(),
      kubeconfig,
      settings,
      folder: join(folder, 'workspace'),
    });
    sidebar = sidebarOf(editor);
  });
  afterAll(async () => {
    await editor?.close();
    usersProxy?.close();
    workspacesProxy?.close();
    await tinyproxy?.stop();
  });

  test('a client certificate crosses the user’s http.proxy', async () => {
    await sidebar.open();
    await expectLive('proxied');
    usersProxy.refuse();
    await expect.poll(spoken, soon).toContain('Disconnected: no way through the proxy');
    await editor.screenshot('login-proxy');
    usersProxy.restore();
  });

  test('another current context is followed', async () => {
    replaceKubeconfig(configOf(cluster, admin.user, 'direct'));
    await expectLive('direct');
    await sidebar.message.getByText('current context changed from proxied to direct').waitFor();
    expect(await toast('').count()).toBe(0);
  });

  test('a kubeconfig that breaks is named with its line, and the cluster stays open', async () => {
    replaceKubeconfig('kind: Config\nusers:\n- name: a\n  user:\n    token: "hunter2\n');
    await expect
      .poll(() => sidebar.message.innerText(), soon)
      .toMatch(/Cannot read kubeconfig .*config, line \d+: a quote/);
    expect(await editor.page.locator('body').innerText()).not.toContain('hunter2');
    await expectLive('direct');
    await editor.screenshot('login-broken');
  });

  test('a plugin’s prompt is shown, it can be cancelled, and a probe needs no second login', async () => {
    const { user, runs } = plugin('device-login', `echo '${PROMPT}' >&2; ${UNTIL_RELEASED}`);
    replaceKubeconfig(configOf(cluster, user, 'device'));
    const notice = toast('Watchglass is logging in with device-login');
    await expect.poll(() => notice.innerText(), soon).toContain(PROMPT);
    await expect.poll(spoken, soon).toContain(`Waiting for login, notice, ${PROMPT}`);
    expect(await notice.locator('a[href^="https:"]').getAttribute('href')).toBe('https://login.example.test/device');
    await editor.screenshot('login-prompt');

    await notice.getByRole('button', { name: 'Cancel' }).click();
    await expect.poll(spoken, soon).toContain('Disconnected: login cancelled');
    expect(() => process.kill(Number(runs()[0]), 0)).toThrow('ESRCH');
    expect(runs().length).toBe(1);

    await sidebar.row('Disconnected: login cancelled').click();
    await expect.poll(() => notice.innerText(), soon).toContain(PROMPT);
    write('', 'device-login.go');
    await expectLive('device');
    await notice.waitFor({ state: 'detached' });

    await editor.runCommand('Watchglass: Probe Watch Streams');
    await expect.poll(() => editor.webview().locator('main').innerText(), soon).toContain('kube-apiserver');
    expect(runs().length).toBe(2);
    await editor.closeAllEditors();
  });

  test('a login that the user did not set off raises no notification, until its row is clicked', async () => {
    // The host's clock goes on by more than an action counts as recent.
    await editor.inHost('{ const now = performance.now.bind(performance); performance.now = () => now() + 16_000 }');
    const { user } = plugin('renewed-login', `echo '${PROMPT}' >&2; ${UNTIL_RELEASED}`);
    replaceKubeconfig(configOf(cluster, user, 'device'));
    await expect.poll(spoken, soon).toContain(`Waiting for login, notice, ${PROMPT}`);
    await expect.poll(() => sidebar.status.innerText(), soon).toContain('waiting for login');
    expect(await toast('').count()).toBe(0);
    await sidebar.row('Waiting for login').click();
    await expect.poll(() => toast('renewed-login').innerText(), soon).toContain(PROMPT);
    write('', 'renewed-login.go');
    await expectLive('device');
  });

  test('a plugin inside the folder runs only once that is trusted', async () => {
    const { user, runs } = plugin('workspace/bin/login');
    replaceKubeconfig(configOf(cluster, user, 'inside'));
    await expect.poll(spoken, soon).toContain('Disconnected: workspace is not trusted');
    expect(runs()).toEqual([]);
    await editor.screenshot('login-untrusted');
    await editor.execute('workbench.trust.manage');
    await editor.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await expectLive('inside');
    expect(runs().length).toBe(1);
  });

  test('trusted or not, the folder’s settings choose neither the kubeconfig nor the proxy', async () => {
    const before = usersProxy.connections();
    replaceKubeconfig(configOf(remote, admin.user, 'proxied-again'));
    await editor.runCommand('Watchglass: Reconnect');
    await expectLive('proxied-again');
    expect(usersProxy.connections()).toBeGreaterThan(before);
    expect([workspacesPlugin.runs(), workspacesProxy.connections()]).toEqual([[], 0]);
  });

  test('a change of http.noProxy applies to what is open', async () => {
    usersProxy.refuse();
    await expect.poll(spoken, soon).toContain('Disconnected');
    await editor.configure('http.noProxy', [network.nodeIp]);
    await expectLive('proxied-again');
  });

  test('two contexts of one user log in once', async () => {
    const { user, runs } = plugin('shared-login');
    const config = configOf(cluster, user, 'east');
    config.contexts.push({ ...config.contexts[0], name: 'west' });
    replaceKubeconfig(config);
    await expectLive('east');
    await editor.runCommand('Watchglass: Open Another Context');
    await editor.pick('west');
    const status = editor.page.locator('.statusbar-item[id*="watchglass.status"]', { hasText: 'west' });
    await expect.poll(() => status.innerText(), soon).toMatch(/west: (no problems|\d+ failing)/);
    expect(runs().length).toBe(1);
  });

  test('a plugin that still waits ends with the window', async () => {
    const { user } = plugin('waiting-login', `trap 'touch "$0.ended"; exit 1' TERM; ${UNTIL_RELEASED}`);
    replaceKubeconfig(configOf(cluster, user, 'waiting'));
    await toast('logging in with waiting-login').waitFor();
    await editor.runCommand('Developer: Reload Window');
    await expect.poll(() => existsSync(join(folder, 'waiting-login.ended')), soon).toBe(true);
  });
});
