import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { attachLab } from '../harness/lab/lab';
import { checkout, PASSWORD } from '../harness/scenarios/crash';
import { configured, edit, settingsOf, TOKEN } from '../harness/scenarios/support/config';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();

describe.skipIf(!lab.hasNode)('a real rollout, in the packaged extension with default settings', () => {
  let stage: Stage;
  let editor: Editor;
  let sidebar: ReturnType<typeof sidebarOf>;
  const spokenRow = async () => (await sidebar.spoken()).find((row) => row.startsWith('checkout,'));
  const verdict = () => editor.webview().locator('h1').innerText();

  beforeAll(async () => {
    stage = await Stage.create(lab, 'shop');
    await stage.rollOut(checkout('10'));
    const kubeconfig = await reader(lab, { user: 'on-call', namespace: 'shop', resources: ['*'], everywhere: true });
    editor = await openEditor({ vsix: packagedVsix(), kubeconfig });
    sidebar = sidebarOf(editor);
  });
  afterAll(async () => {
    await editor?.close();
    await lab.deleteNamespace('shop');
  });

  test('a healthy Deployment shows as healthy', async () => {
    await sidebar.open();
    await expect.poll(spokenRow, soon).toBe('checkout, Deployment, healthy, 2/2 ready');
    await expect.poll(() => sidebar.status.innerText(), soon).toContain('lab: no problems');
  });

  test('its row changes by itself when it breaks', async () => {
    await stage.apply(checkout('1O'));
    await expect
      .poll(spokenRow, soon)
      .toBe('checkout, Deployment, error, crashes since POOL_SIZE changed · rev 1 serving 2/2');
    await expect.poll(() => sidebar.badge.innerText(), soon).toBe('1');
    await expect.poll(() => sidebar.status.innerText(), soon).toContain('lab: 1 failing');
  });

  test('Diagnose Rollout offers it first, and names the cause with evidence', async () => {
    await editor.runCommand('Watchglass: Diagnose Rollout');
    const first = editor.page.locator('.quick-input-widget .monaco-list-row:visible').first();
    await expect.poll(() => first.innerText(), soon).toMatch(/^checkout\s*shop · Deployment · crashes/);
    await editor.page.keyboard.press('Enter');

    await expect.poll(verdict, soon).toMatch(/since POOL_SIZE changed: FATAL config: cannot parse "1O" as an integer/);
    const panel = editor.webview();
    await expect
      .poll(() => panel.locator('.chain .cause').allInnerTexts(), soon)
      .toEqual(['container.crash', 'rollout.stalled']);
    expect(await panel.locator('.impact').innerText()).toContain('Revision 1 still serves with 2 of 2 pods');
    expect(await panel.locator('.changes').innerText()).toMatch(/POOL_SIZE\s+10 → 1O/);
    await editor.screenshot('rollout-broken');
  });

  test('the timeline marks the first failure beside the change before it, below the fix, and takes the keyboard', async () => {
    const timeline = editor.webview().locator('.timeline');
    await expect
      .poll(() => timeline.locator('> .entries').innerText(), soon)
      .toMatch(/Change before it: Revision 2: POOL_SIZE "10" → "1O"[^]*First failure: Pod checkout-/);
    const fix = editor.webview().getByRole('button', { name: 'Copy', exact: true }).first();
    expect(await fix.evaluate((button) => button.getBoundingClientRect().bottom + scrollY < innerHeight)).toBe(true);
    await timeline.locator('.mark[tabindex="0"]').focus();
    await editor.page.keyboard.press('Home');
    await expect.poll(() => timeline.locator('.details').innerText(), soon).toContain('Revision 1 was created');
    await editor.page.keyboard.press('ArrowDown');
    await expect.poll(() => timeline.locator('.details').innerText(), soon).toContain('Scaled up');
  });

  test('the change stands beside the line that quotes it, and opens in the diff editor', async () => {
    expect(await editor.webview().locator('.changes .evidence').innerText()).toContain('cannot parse "1O"');
    await editor.webview().getByRole('button', { name: 'Compare the two revisions' }).click();
    const side = (name: string) => editor.page.locator(`.monaco-diff-editor .editor.${name}`).innerText();
    await expect.poll(() => side('modified'), soon).toMatch(/value:\s1O/);
    expect(await side('modified')).not.toContain(PASSWORD);
    await editor.screenshot('rollout-diff');
    await editor.closeEditor();
  });

  test('a cause opens the shipped reference at its entry', async () => {
    await editor.webview().getByRole('button', { name: 'container.crash' }).click();
    const entry = editor.webview().locator('h3#containercrash');
    const isInView = () => entry.evaluate((heading) => Math.abs(heading.getBoundingClientRect().top) < innerHeight / 2);
    await editor.page.getByRole('tab', { name: /Preview causes\.md/ }).waitFor();
    await expect.poll(isInView, soon).toBe(true);
    await editor.screenshot('rollout-cause');
    await editor.closeEditor();
  });

  test('its namespace is diagnosed from its row', async () => {
    await sidebar.clickButton('shop', 'Diagnose Rollout');
    await expect.poll(() => editor.webview().locator('.place').innerText(), soon).toContain('Namespace shop');
    expect(await verdict()).toContain('POOL_SIZE');
    await editor.screenshot('rollout-namespace');
    await sidebar.row('checkout').click();
    await expect.poll(() => editor.webview().locator('.place').innerText(), soon).toContain('Deployment checkout');
  });

  test('evidence opens the log at the fatal line, with the password masked', async () => {
    await editor.webview().getByRole('button', { name: 'Log', exact: true }).first().click();
    const shown = async () =>
      (await editor.page.locator('.editor-instance .view-lines').innerText()).replaceAll('\u00a0', ' ');
    await expect.poll(shown, soon).toContain('checkout/[redacted-1]');
    expect(await shown()).not.toContain(PASSWORD);
    await expect.poll(() => editor.page.locator('.statusbar').innerText(), soon).toContain('Ln 2,');
  });

  test('the command copied from the panel repairs it, and the row and the panel recover', async () => {
    await editor.webview().getByRole('button', { name: 'Copy', exact: true }).first().click();
    const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
    await expect
      .poll(clipboard, soon)
      .toBe('kubectl --context lab -n shop rollout undo deployment/checkout --to-revision=1');
    await lab.kubectl((await clipboard()).split(' ').slice(1));

    await expect.poll(spokenRow, soon).toBe('checkout, Deployment, healthy, 2/2 ready');
    await expect.poll(verdict, soon).toBe('checkout is healthy.');
    await expect.poll(() => sidebar.badge.count(), soon).toBe(0);
    await editor.screenshot('rollout-recovered');
  });

  test('an edit of a ConfigMap is named, with its masked difference by key', async () => {
    await stage.apply(settingsOf('pricing'));
    await stage.rollOut(configured('pricing'));
    await sidebar.row('pricing').click();
    await expect.poll(verdict, soon).toBe('pricing is healthy.');
    await edit(stage, 'pricing-settings', { CACHE_TTL: '5min', RATES_API_TOKEN: `${TOKEN}x` });
    await stage.kubectl('rollout', 'restart', 'deployment/pricing');

    await expect.poll(verdict, soon).toMatch(/^ConfigMap pricing-settings was edited by kubectl-patch .* CACHE_TTL\.$/);
    const panel = editor.webview();
    expect(await panel.locator('.changes').first().innerText()).toMatch(
      /CACHE_TTL\s+300 → 5min.*RATES_API_TOKEN\s+\[redacted-\d+] → \[redacted-\d+]/s,
    );
    const shown = await panel.locator('main').innerText();
    expect(shown).toContain('{"data":{"CACHE_TTL":"300"}}');
    expect(shown).not.toContain(TOKEN);
    await editor.screenshot('config-edit');
    await panel.locator('.changes').first().scrollIntoViewIfNeeded();
    await editor.screenshot('config-edit-difference');
  });

  test('What Happened? tells of the crash after its pod has gone, with the line that it logged', async () => {
    await editor.chooseFromMenu(sidebar.row('checkout'), 'What Happened?', () =>
      editor.page.locator('.tab', { hasText: 'What happened' }).count(),
    );
    await expect.poll(verdict, soon).toBe('checkout is healthy. 1 fault ended in the last 6 h.');
    const chain = await editor.webview().locator('.chain').innerText();
    expect(chain).toMatch(
      /Ended\s+container\.crash[^]*from \d.* to \d[^]*revision 2 was rolled back.*cannot parse "1O"/,
    );
    expect(await editor.webview().locator('.timeline').textContent()).toContain('Revision 3, a rollback to revision 1');
    await editor.screenshot('what-happened');
  });
});
