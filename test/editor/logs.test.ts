import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { textEditorOf } from '../harness/editor/text-editor';
import { attachLab } from '../harness/lab/lab';
import type { Route } from '../harness/lab/routes/route';
import { waitFor } from '../harness/lab/wait';
import { deployment, HTTP_PROBE, SERVE } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';
import { chatty, NEW_ERROR, SECRET } from '../harness/chatty';
import { startNginx, tokenKubeconfig } from '../harness/lab/routes';

const lab = attachLab();
const namespace = 'follow';

describe.skipIf(!lab.hasNode)('Show Logs, behind nginx with an idle timeout', () => {
  const requestLog = join(lab.stateDir, 'editor-log-requests.txt');
  let stage: Stage;
  let route: Route;
  let editor: Editor;
  let address: string;
  const lines = () => editor.page.locator('.editor-instance .view-lines .view-line');
  const shown = async () => {
    const rows = await lines().evaluateAll((all) =>
      (all as HTMLElement[]).sort((a, b) => a.offsetTop - b.offsetTop).map((row) => row.textContent),
    );
    return rows.join('\n').replaceAll('\u00a0', ' ');
  };
  const notes = () =>
    lines()
      .locator('span')
      .evaluateAll((all) => all.map((span) => getComputedStyle(span, '::after').content).join('\n'));
  const cursorLine = async () => Number(/Ln (\d+)/.exec(await editor.page.locator('.statusbar').innerText())?.[1]);
  const ticks = async () => [...(await shown()).matchAll(/tick (\d+)/g)].map(([, number]) => Number(number));
  const nextUpdates = (count: number) =>
    editor.inHost(`new Promise((done) => {
      let left = ${count};
      const listener = vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === vscode.window.activeTextEditor.document && --left === 0) done(listener.dispose());
      });
    })`);

  async function inBothThemes(name: string) {
    if (!process.env.WATCHGLASS_SCREENSHOTS) return;
    for (const theme of ['light', 'dark'] as const) {
      await editor.setTheme(theme);
      await editor.screenshot(`${name}-${theme}`);
    }
  }

  beforeAll(async () => {
    stage = await Stage.create(lab, namespace);
    await stage.apply({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'etcd' },
      spec: { selector: { app: 'etcd' }, ports: [{ port: 2379 }] },
    });
    address = `${(await stage.get('service', 'etcd')).spec.clusterIP}:2379`;
    const api = (run: string) => deployment('api', { run, container: { readinessProbe: HTTP_PROBE } });
    await stage.rollOut(api(`echo serving; ${SERVE}`));
    await stage.apply(
      api(`echo starting; echo "panic: dial tcp ${address}: connect: connection refused"; echo bye; exit 1`),
    );
    const location = `proxy_http_version 1.1; proxy_buffering off; proxy_read_timeout 3s; access_log ${requestLog};`;
    route = await startNginx(lab, { location });
    const access = { namespace, routes: { proxy: route.url }, resources: ['*'], verbs: ['get', 'list', 'watch'] };
    editor = await openEditor({
      vsix: packagedVsix(),
      kubeconfig: await tokenKubeconfig(lab, access),
      viewport: { width: 1440, height: 900 },
    });
  });
  afterAll(async () => {
    await editor?.close();
    await route?.stop();
    await lab.deleteNamespace(namespace);
  });

  test('offers the broken rollout first, and opens at its crash with the address resolved', async () => {
    await editor.runCommand('Watchglass: Show Logs');
    const first = editor.page.locator('.quick-input-widget .monaco-list-row:visible').first();
    await expect.poll(() => first.innerText(), soon).toMatch(/^api/);
    await editor.page.keyboard.press('Enter');
    await expect.poll(shown, soon).toMatch(/^\w{5} [\d:]{8} serving[^]*panic[^]*── api-\S+ exited with code 1/m);
    await expect.poll(async () => (await shown()).split('\n')[(await cursorLine()) - 1], soon).toContain('panic');
    await expect.poll(notes, soon).toContain('→ Service etcd, 0 ready endpoints');
  });

  test('the crash has the panel’s cause in the gutter, a hover and the Problems view, and its fixes', async () => {
    const text = textEditorOf(editor);
    await expect.poll(async () => (await text.gutter()).join(), soon).toContain('symptom-error');
    await expect.poll(text.problemCount, soon).toBe(1);
    await expect
      .poll(async () => (await text.hover(/panic:.dial/)).innerText(), soon)
      .toMatch(/^Symptom[^]*Chain:.*etcd/);
    await editor.page.keyboard.press('Control+.');
    await editor.page.locator('.quick-input-widget').getByText('Diagnose Rollout').waitFor();
    await editor.page.keyboard.press('Escape');
  });

  test('opens at the crash again, however soon after it was closed', async () => {
    const isAtCrash = () =>
      editor.inHost(`{
        const { document, selection } = vscode.window.activeTextEditor;
        if (!document.lineAt(selection.active).text.includes('panic')) throw new Error(document.getText());
      }`);
    for (const pauseMs of [0, 500, 500]) {
      await editor.closeEditor();
      await sleep(pauseMs);
      await editor.execute('watchglass.showLogs', { kind: 'Deployment', namespace, name: 'api' });
      await expect.poll(isAtCrash, soon).toBeUndefined();
    }
  });

  test('is resumed after a reload', { tags: 'slow' }, async () => {
    await editor.reload();
    await expect.poll(shown, soon).toMatch(/panic[^]*── (?:Following \d|Connecting)/);
  });

  test('marks the cut once, and its quick fix probes the route', async () => {
    await expect.poll(shown, soon).toMatch(/── The stream was cut \d+ times/);
    expect((await shown()).match(/was cut|serving/g)).toHaveLength(2);
    await editor.page.locator('.codelens-decoration').getByText('Diagnose Rollout').waitFor();
    await editor.screenshot('logs-crash');
    await lines()
      .filter({ hasText: /was.cut/ })
      .click({ position: { x: 60, y: 8 } });
    await editor.page.keyboard.press('Control+.');
    await editor.page.locator('.quick-input-widget').getByText('Probe Watch Streams').waitFor();
    await editor.screenshot('logs-quick-fix');
    await editor.page.keyboard.press('Enter');
    await expect.poll(() => editor.webview().locator('h1').innerText(), soon).toMatch(/idle|silen|quiet/i);
  });

  test('closing the tab stops the requests', async () => {
    const requests = async () => (await readFile(requestLog, 'utf8')).match(/\/log\?\S*follow=true/g)?.length ?? 0;
    await editor.closeAllEditors();
    // While it follows, nginx ends a request every 3 s.
    const newRequests = async () => {
      const before = await requests();
      await sleep(4500);
      return (await requests()) - before;
    };
    await expect.poll(newRequests, soon).toBe(0);
    expect(await requests()).toBeGreaterThan(1);
  });

  test('a healthy log opens at its end, and scrolls only while the user is there', { tags: 'slow' }, async () => {
    const run =
      'wide=$(seq -s . 90); i=0; while :; do i=$((i+1)); echo "tick $i $wide"; [ $i -gt 200 ] && sleep 0.3; done';
    await stage.rollOut(deployment('ticker', { run }));
    const sidebar = sidebarOf(editor);
    await sidebar.open();
    await sidebar.clickButton('ticker', 'Show Logs');
    await expect.poll(shown, soon).toMatch(/tick \d+.*\n── Following 1 container/);
    const opened = Math.max(...(await ticks()));
    await expect.poll(async () => Math.min(...(await ticks())), soon).toBeGreaterThan(opened);

    await editor.page.locator('.editor-instance').hover();
    const left = async () => (await editor.page.locator('.editor-instance .view-lines').boundingBox())!.x;
    const start = await left();
    await editor.page.mouse.wheel(400, 0);
    await expect.poll(left, soon).toBeLessThan(start);
    const sideways = Math.max(...(await ticks()));
    await expect.poll(async () => Math.max(...(await ticks())), soon).toBeGreaterThan(sideways + 8);
    expect(await left()).toBeLessThan(start);

    // A scroll to the end may be on its way, and undo the first turns.
    const held = await waitFor('the view to leave the end', async () => {
      const top = Math.min(...(await ticks()));
      for (let turn = 0; turn < 5; turn++) await editor.page.mouse.wheel(0, -400);
      await nextUpdates(2);
      const now = await ticks();
      return Math.min(...now) < top && now;
    });
    await nextUpdates(2);
    expect(await ticks()).toEqual(held);
    await editor.page.keyboard.press('Control+End');
    await expect.poll(shown, soon).toContain('── Following');
    const resumed = Math.max(...(await ticks()));
    await expect.poll(async () => Math.max(...(await ticks())), soon).toBeGreaterThan(resumed + 10);
    await editor.screenshot('logs-following');
    await stage.kubectl('delete', 'deployment/ticker', '--wait=false');
  });

  test('a bad rollout’s new error is found among three chatty pods, without knowing its words', async () => {
    const text = textEditorOf(editor);
    const button = (name: string) => editor.page.locator('.editor-actions').getByRole('button', { name }).click();
    await stage.rollOut(chatty({ isBad: false }));
    await editor.execute('watchglass.showLogs', { kind: 'Deployment', namespace, name: 'orders' });
    await expect.poll(shown, soon).toMatch(/^\w{5} [\d:]{8} INFO {2}order placed {2}order=\d+/m);
    await stage.apply(chatty({ isBad: true }));
    await expect.poll(shown, soon).toContain('1 error is new in this revision');
    await button('Pause Log');
    await expect.poll(shown, soon).toContain('── Paused');
    await editor.page.locator('.editor-instance').hover();
    for (let presses = 0; !(await text.notes()).join().match(/new in this revision|new errors?/i); presses++) {
      expect(presses).toBeLessThan(40);
      await editor.execute('watchglass.previousLogError');
    }
    await inBothThemes('logs-rollout');
    await button('Resume Log');

    await button('Group Repeats');
    await expect
      .poll(shown, soon)
      .toMatch(new RegExp(`older ones.\\nNEW +\\d+x .* ERROR ${NEW_ERROR}.*\\n {4}.*cache`));
    await inBothThemes('logs-groups');
    await text.click(/NEW.+\dx/);
    await editor.page.keyboard.press('Control+.');
    await editor.pick('Show Only Lines Like This');
    await expect
      .poll(shown, soon)
      .toMatch(/at price \(cart.js:41\)[^]*── Filtered, \d+ of [\d,]+ lines: of one pattern/);
    expect(await shown()).not.toContain('order placed');

    await button('Filter Log…');
    await editor.pick('Clear the filter');
    await button('Filter Log…');
    await editor.page.getByPlaceholder('Type words').fill('password');
    await editor.pick('Lines with password');
    await expect.poll(shown, soon).toMatch(/password=\[redacted/);
    await editor.runCommand('Watchglass: Toggle Secrets as Printed');
    await expect.poll(shown, soon).toContain(SECRET);
    const file = join(lab.stateDir, 'orders.log');
    await editor.runCommand('Watchglass: Save Log…');
    await editor.chooseFile(file);
    await expect
      .poll(() => readFile(file, 'utf8').catch(() => ''), soon)
      .toMatch(/^\[pod\/orders-\S+ .*password=\[redacted/m);
    expect(await readFile(file, 'utf8')).not.toContain(SECRET);
    await stage.kubectl('delete', 'deployment/orders', '--wait=false');
  });

  test('another source stops it, and a recording shows the lines that it holds', async () => {
    const fixLens = editor.page.locator('.codelens-decoration').getByText('Fix…');
    await editor.runCommand('Watchglass: Show Logs');
    await editor.pick(/^api/);
    await fixLens.waitFor();
    await editor.runCommand('Watchglass: Open Demo');
    await editor.page.locator('.tab', { hasText: 'api.log' }).click();
    await expect.poll(shown, soon).toContain('── Following stopped');
    // What is open now may have a workload of the same name.
    // VS Code does not renew the lenses of an editor that has just lost the focus, as to the sidebar.
    const focus = () => editor.execute('workbench.action.focusActiveEditorGroup');
    await expect.poll(() => focus().then(() => fixLens.count()), soon).toBe(0);
    await editor.page.locator('.tab', { hasText: 'orders.log' }).click();
    const atEnd = () => editor.execute('cursorBottom').then(shown);
    await expect.poll(atEnd, soon).toMatch(/password=[^]*── Following stopped/);
    await editor.runCommand('Watchglass: Show Logs');
    await editor.pick(/^checkout/);
    await expect.poll(shown, soon).toMatch(/FATAL config[^]*── This is a recording/);
    await editor.screenshot('logs-recording');
  });
});
