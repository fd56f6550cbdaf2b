import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { textEditorOf } from '../harness/editor/text-editor';
import { scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { deployment, HTTP_PROBE, IMAGE, pod, service } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const namespace = 'entered';
const { folder, write } = scratchFolder();
const PROGRAM = `require('node:http').createServer((request, response) => {
  const asked = request.url;
  if (asked === '/cart')
    response.setHeader('x-cart', 'yes');
  response.end('served ' + asked);
}).listen(8080);
`;

/** The lab has no image of Node, so the pod borrows this machine's. */
const FROM_HOST = { '/node': process.execPath, '/lib64': '/lib64', '/lib/x86_64-linux-gnu': '/lib/x86_64-linux-gnu' };
const nodePod = pod('shop', {
  run: 'printf %s "$PROGRAM" > server.js; exec /node --inspect server.js',
  env: { PROGRAM },
  container: {
    workingDir: '/srv/shop',
    ports: [{ containerPort: 8080 }],
    livenessProbe: { ...HTTP_PROBE, periodSeconds: 60, failureThreshold: 10 },
    volumeMounts: Object.keys(FROM_HOST).map((mountPath, index) => ({
      name: `host-${index}`,
      mountPath,
      readOnly: true,
    })),
  },
  pod: { volumes: Object.values(FROM_HOST).map((path, index) => ({ name: `host-${index}`, hostPath: { path } })) },
});

describe.skipIf(!lab.hasNode)('getting into a pod', () => {
  let stage: Stage;
  let editor: Editor;
  let sidebar: ReturnType<typeof sidebarOf>;
  const screen = async () =>
    (await editor.page.locator('.terminal-wrapper.active .xterm-rows').innerText()).replaceAll('\u00a0', ' ');
  const dialog = () => editor.page.locator('.monaco-dialog-box');
  const button = (name: string) => editor.webview().getByRole('button', { name, exact: true });
  const start = (command: string, kind: string, name: string) =>
    editor.inHost(
      `void vscode.commands.executeCommand('watchglass.${command}', ${JSON.stringify({ kind, namespace, name })})`,
    );
  const copies = async () => (await stage.get('pods', '-l', 'watchglass/debug-copy=true')).items;
  const forwards = () => sidebarOf(editor, 'Forwarded Ports');
  const forwarded = async () => /127[\d.]+:\d+/.exec((await forwards().spoken()).join())?.[0];

  async function type(line: string) {
    await expect.poll(screen, soon).toContain('# ');
    await editor.execute('workbench.action.terminal.focus');
    await editor.page.keyboard.insertText(line);
    await editor.page.keyboard.press('Enter');
  }

  beforeAll(async () => {
    stage = await Stage.create(lab, namespace);
    const container = { readinessProbe: { ...HTTP_PROBE, httpGet: { port: 8080, path: '/absent' } } };
    await stage.apply(
      nodePod,
      deployment('unready', { container }),
      deployment('crash', { run: 'echo "FATAL no such table"; exit 1' }),
      pod('local', { run: 'httpd -f -p 127.0.0.1:8080' }),
    );
    await stage.kubectl('label', 'pod/local', 'app=local');
    await stage.apply(service('local'));
    write(PROGRAM, 'work/server.js');
    editor = await openEditor({
      vsix: packagedVsix(),
      kubeconfig: await reader(lab, { user: 'engineer', namespace, resources: ['*'], verbs: ['*'] }),
      folder: join(folder, 'work'),
      builtIns: ['javascript', 'ms-vscode.js-debug'],
      settings: { 'terminal.integrated.gpuAcceleration': 'off', 'watchglass.debugImage': IMAGE },
    });
    sidebar = sidebarOf(editor);
    await sidebar.open();
  });
  afterAll(async () => {
    await editor?.close();
    await lab.deleteNamespace(namespace);
  });

  test('two clicks lead from a red row to a shell, which takes a flood and ends with its code', async () => {
    await expect.poll(async () => (await sidebar.spoken()).join('\n'), soon).toContain('unready, Deployment, error');
    await sidebar.row('unready').click();
    await button('Open Shell').click();
    await type('hostname; echo é雪 $(stty size)');
    await expect.poll(screen, soon).toMatch(/^unready-\S+\s+é\s?雪\s+\d+ 1\d\d/m);
    await editor.screenshot('shell');
    // Beyond the first window, it goes on only as the terminal answers that it has drawn.
    await type('yes 0123456789012345678901234567890123456789 | head -9000; echo "over $?"');
    await expect.poll(screen, soon).toMatch(/^over 0\s+\/ # \s*$/m);
    await editor.inHost('void (globalThis.shell = vscode.window.activeTerminal)');
    await type('exit 3');
    await expect
      .poll(() => editor.inHost(`require('node:assert').equal(shell.exitStatus.code, 3)`), soon)
      .toBeUndefined();
    await editor.execute('notifications.clearAll');
  });

  test('a trace is drawn with the hop that fails, and asks before it runs in a pod', async () => {
    const hops = () => editor.webview().locator('.hops > li').allInnerTexts();
    await start('trace', 'Service', 'local');
    await expect.poll(hops, soon).toContainEqual(expect.stringMatching(/^Service[^]*not tested/));
    await button('Trace from a pod…').click();
    await editor.pick('unready');
    await dialog()
      .getByText(/^Run the tests inside pod unready-/)
      .waitFor();
    await dialog().getByRole('button', { name: 'Run' }).click();
    await expect.poll(hops, soon).toContainEqual(expect.stringMatching(/^Container[^]*tested from pod unready-/));
    expect(await editor.webview().locator('.hops > .failed').innerText()).toMatch(/^Container[^]*TCP is refused/);
    await editor.screenshot('trace');
  });

  test('Scale opens a preview, and changes nothing by itself', async () => {
    const question = editor.page.getByText('How many replicas of unready?');
    await editor.chooseFromMenu(sidebar.row('unready'), 'Change > Scale…', () => question.isVisible());
    await editor.page.locator('.quick-input-box input').fill('0');
    await editor.page.keyboard.press('Enter');
    await expect
      .poll(() => editor.webview().locator('.preview').innerText(), soon)
      .toMatch(/All of its pods stop[^]*\+\s+replicas: 0/);
    expect((await stage.get('deployment', 'unready')).spec.replicas).toBe(1);
    await editor.closeAllEditors();
  });

  test('a forward is listed, serves, and is stopped in the sidebar', async () => {
    await start('forwardPort', 'Pod', 'shop');
    await editor.pick('8080');
    await expect.poll(forwarded, soon).toBe('127.0.0.1:28080');
    expect(await (await fetch('http://127.0.0.1:28080/a')).text()).toBe('served /a');
    await editor.screenshot('forward');
    await forwards().clickButton('127.0.0.1:28080', 'Stop Forwarding');
    await expect.poll(forwarded, soon).toBeUndefined();
    await expect(fetch('http://127.0.0.1:28080/a')).rejects.toThrow('fetch failed');
    await editor.execute('notifications.clearAll');
  });

  test('Node stops at a breakpoint in the workspace’s file, after a warning of the liveness probe', async () => {
    const file = join(folder, 'work/server.js');
    await editor.inHost(
      `vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(new vscode.Location(vscode.Uri.file('${file}'), new vscode.Position(3, 0)))])`,
    );
    await start('attachDebugger', 'Pod', 'shop');
    await dialog()
      .getByText(/can get app killed by its liveness probe/)
      .waitFor();
    await dialog().getByRole('button', { name: 'Attach' }).click();
    const isBound = `vscode.debug.activeDebugSession.getDebugProtocolBreakpoint(vscode.debug.breakpoints[0]).then((it) => require('node:assert').ok(it.verified))`;
    await expect.poll(() => editor.inHost(isBound), soon).toBeUndefined();
    const answer = fetch(`http://${(await stage.get('pod', 'shop')).status.podIP}:8080/cart`);
    await textEditorOf(editor).group.locator('.debug-top-stack-frame-line').waitFor();
    await editor.inHost(`require('node:assert').equal(vscode.window.activeTextEditor.document.uri.fsPath, '${file}')`);
    await expect.poll(() => editor.page.locator('.debug-variables').innerText(), soon).toMatch(/asked\s*=\s*'\/cart'/);
    await editor.screenshot('breakpoint');
    await editor.execute('workbench.action.debug.disconnect');
    expect((await answer).headers.get('x-cart')).toBe('yes');
    await expect
      .poll(
        () =>
          fetch('http://127.0.0.1:29229/json').then(
            () => 'open',
            () => 'closed',
          ),
        soon,
      )
      .toBe('closed');
  });

  test('a container that dies at once is entered in a copy, after a yes, and the copy ends with the window', async () => {
    await start('openShell', 'Deployment', 'crash');
    await dialog()
      .getByText(/^Start a copy of pod crash-/)
      .waitFor();
    await editor.screenshot('debug-copy');
    expect(await copies()).toEqual([]);
    await dialog().getByRole('button', { name: 'Start' }).click();
    await type('hostname');
    await expect.poll(screen, soon).toMatch(/^crash-\S+-debug-/m);
    await editor.page.goto('about:blank');
    await expect.poll(copies, { ...soon, interval: 1000 }).toEqual([]);
  });
});
