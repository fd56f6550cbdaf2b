import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { readRecording } from '../../src/cluster/recording/recording-file';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { textEditorOf } from '../harness/editor/text-editor';
import { attachLab } from '../harness/lab/lab';
import { pod } from '../harness/manifests';
import { assertInert } from '../harness/markdown';
import { assertNoSecret, MARKUP, plant } from '../harness/planted';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const CONTEXT = '$(bug) [x](command:a) <b>@here `id`';
/** A user's name, which the API server quotes when it refuses. */
const STRANGER = '[x](command:a)$(bug)<b>`id`';

describe.skipIf(!lab.hasNode)('sharing, with secrets and markup in all that the cluster says', () => {
  const folder = mkdtempSync(join(lab.stateDir, 'shared-'));
  let editor: Editor;
  let sidebar: ReturnType<typeof sidebarOf>;
  const button = (name: string) => editor.webview().getByRole('button', { name, exact: true });
  const verdict = () => editor.webview().locator('h1').innerText();
  const toast = (text: string | RegExp) => editor.page.locator('.notification-toast', { hasText: text }).first();

  async function copied(act: () => Promise<unknown>) {
    await editor.page.evaluate(() => navigator.clipboard.writeText(''));
    await act();
    await expect.poll(textEditorOf(editor).clipboard, soon).not.toBe('');
    const markdown = await textEditorOf(editor).clipboard();
    assertInert(markdown);
    assertNoSecret(markdown);
    return markdown;
  }

  const copyRow = (label: string) =>
    copied(() =>
      editor.chooseFromMenu(sidebar.row(label), 'Copy or Save > Copy as Markdown', textEditorOf(editor).clipboard),
    );
  const chooseFile = (name: string) => editor.chooseFile(join(folder, name));

  /** It shows the markup as it was written, and has made nothing of it. */
  async function expectText(place: Locator, written: string) {
    await expect.poll(async () => (await place.textContent())?.replaceAll('\u00a0', ' '), soon).toContain(written);
    const made =
      'img, b, .codicon-bug, a[data-href*="quit"], a[data-href*="invalid"], a[data-href="command:a"], a[href="command:a"]';
    expect(await place.locator(made).count()).toBe(0);
    expect(await place.textContent()).not.toContain('\x1b');
    assertNoSecret(await place.innerHTML());
  }

  beforeAll(async () => {
    await plant(await Stage.create(lab, 'shared'));
    const kubeconfig = await reader(lab, { user: 'sharer', namespace: 'shared', resources: ['*'] });
    const config = parse(readFileSync(kubeconfig, 'utf8'));
    config.contexts[0].name = config['current-context'] = CONTEXT;
    const stranger = parse(readFileSync(await lab.userKubeconfig({ user: STRANGER, namespace: 'shared' }), 'utf8'));
    config.users.push({ ...stranger.users[0], name: 'stranger' });
    config.contexts.push({ name: '$(bug) stranger', context: { ...config.contexts[0].context, user: 'stranger' } });
    writeFileSync(kubeconfig, stringify(config));
    writeFileSync(join(folder, 'app.log'), `$ kubectl logs web-0\npanic: ${MARKUP} password=planted\n`);
    editor = await openEditor({ vsix: packagedVsix(), kubeconfig, folder });
    sidebar = sidebarOf(editor);
  });
  afterAll(async () => {
    await editor?.close();
    await lab.deleteNamespace('shared');
  });

  test('an explained text stays text in its hover and panel, and is copied', async () => {
    const text = textEditorOf(editor);
    await text.open('app.log');
    await editor.runCommand('Watchglass: Explain Selection or File');
    await expectText(editor.webview().locator('main'), '[run](command:workbench.action.quit) ![i]');
    await expectText(await text.hover('panic'), '<img src=x onerror=alert(1)> $(bug)');
    await editor.screenshot('sharing-text');
    await editor.page.keyboard.press('Escape');
    expect(await copied(() => button('Copy as Markdown').click())).toMatch(/^\*\*Error: A container crashes[^]*Line 2/);
    expect(await button('Save Recording').count()).toBe(0);
    await editor.closeAllEditors();
  });

  test('rows, hovers and the status bar show markup as text, and a row is copied', async () => {
    await sidebar.open();
    await expect.poll(async () => (await sidebar.spoken()).join(), soon).toContain('leaky, Deployment, error, crashes');
    await expectText(editor.page.locator('.part.sidebar'), CONTEXT);
    await expectText(sidebar.status, '$(bug) [x](command:a)');
    await expectText(await sidebar.hover(CONTEXT, '@here'), CONTEXT);
    await expectText(await sidebar.hover('leaky', 'FATAL'), '[run](command:workbench.action.quit)');
    await editor.screenshot('sharing-hover');
    expect(await copyRow('leaky')).toMatch(/Deployment shared\/leaky[^]*rollout undo/);
  });

  test('the palette asks what to copy, unless a panel is in sight', async () => {
    const fromPalette = () => editor.runCommand('Watchglass: Copy as Markdown');
    expect(await copied(() => fromPalette().then(() => editor.pick('leaky')))).toContain('shared/leaky');
    await sidebar.row('leaky').click();
    await expect.poll(verdict, soon).toContain('FATAL mode wild');
    expect(await copied(fromPalette)).toContain('shared/leaky');
  });

  test('the panel shows markup as text, under a policy that lets in no script or image', async () => {
    await expectText(editor.webview().locator('main'), '[run](command:workbench.action.quit)');
    const broken = await editor
      .webview()
      .locator('body')
      .evaluate(
        (body) =>
          new Promise((resolve) => {
            const directives = new Set<string>();
            document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
              if (directives.add(effectiveDirective).size === 2) resolve([...directives].sort());
            });
            body.insertAdjacentHTML('beforeend', '<div hidden><img src="data:," onerror="void 0"></div>');
          }),
      );
    expect(broken).toEqual(['img-src', 'script-src-attr']);
    expect(await copied(() => button('Copy as Markdown').click())).toMatch(/What changed[^]*MODE "calm" → "wild"/);
    await editor.screenshot('sharing-panel');
  });

  test('a reason and a message stay text', async () => {
    const stage = new Stage(lab, 'shared');
    await stage.apply(pod('held', { pod: { schedulingGates: [{ name: 'lab.example/never' }] } }));
    const status = { phase: 'Failed', reason: STRANGER, message: `\x1b[31m${MARKUP} token=planted` };
    await stage.kubectl(
      'patch',
      'pod',
      'held',
      '--subresource=status',
      '--type=merge',
      '-p',
      JSON.stringify({ status }),
    );
    await expect.poll(async () => (await sidebar.spoken()).join(), soon).toContain('held, pod, error');
    await sidebar.row('held').click();
    await expectText(editor.webview().locator('h1'), STRANGER);
    await expectText(editor.webview().locator('main'), '<img src=x onerror=alert(1)>');
    expect(await copied(() => button('Copy as Markdown').click())).toContain('onerror');
    await editor.screenshot('sharing-reason');
    await stage.kubectl('delete', 'pod', 'held');
    await sidebar.row('leaky').click();
  });

  test('a probe is copied from its panel', async () => {
    await editor.runCommand('Watchglass: Probe Watch Streams');
    await expect.poll(verdict, soon).toMatch(/no fault in the first/);
    await button('Stop').click();
    await button('Save Recording').waitFor();
    expect(await copied(() => button('Copy as Markdown').click())).toMatch(
      /^\*\*Stopped early: no fault in the first[^]*Not tested/,
    );
    await editor.screenshot('sharing-timing');
    await editor.closeEditor();
  });

  test('a recording is saved from the panel, with that probe, and opens on the same verdict', async () => {
    await expect.poll(verdict, soon).toContain('FATAL mode wild');
    const live = await verdict();
    await button('Save Recording').click();
    await chooseFile('incident.json.gz');
    await toast(/Saved incident.json.gz: \d+ objects, 2 log excerpts, \d+ stream timings/).waitFor();
    await editor.screenshot('sharing-saved');
    const recording = await readRecording(join(folder, 'incident.json.gz'));
    assertNoSecret(JSON.stringify(recording));
    expect(recording.probes.map(({ durationSeconds }) => durationSeconds)).toContain(65);
    expect(recording.streams.length).toBeGreaterThan(0);

    await editor.chooseFromMenu(sidebar.row('shared'), 'Copy or Save > Save Recording');
    await chooseFile('namespace.json');
    await expect.poll(() => existsSync(join(folder, 'namespace.json')), soon).toBe(true);
    await editor.execute('notifications.clearAll');

    await lab.deleteNamespace('shared');
    await editor.runCommand('Watchglass: Open Recording');
    await chooseFile('incident.json.gz');
    await expect.poll(() => editor.webview().locator('.freshness').innerText(), soon).toContain('Recorded');
    expect(await verdict()).toBe(live);
    await expect.poll(async () => (await sidebar.spoken()).join(), soon).toContain('leaky, Deployment, error, crashes');
    expect(await button('Save Recording').count()).toBe(0);
    expect(await copied(() => button('Copy as Markdown').click())).toMatch(/recorded [\d :-]+ UTC/);
    await editor.screenshot('sharing-opened');
    await editor.runCommand('Watchglass: Show Stream Timing');
    await expect.poll(verdict, soon).toMatch(/^Stopped early: no fault in the first/);
  });

  test.each([
    ['newer [x](command:a).json', '{"format":"watchglass-recording","version":2}', 'Update Watchglass'],
    ['cut.json', '{"format":"watchglass-recording","ver', 'damaged or cut short'],
  ])('%s is refused in plain words, and what was open stays', async (name, content, message) => {
    writeFileSync(join(folder, name), content);
    await editor.runCommand('Watchglass: Open Recording');
    await chooseFile(name);
    await expectText(toast(message), 'Cannot open recording');
    expect((await sidebar.spoken())[0]).toContain('incident.json.gz');
  });

  test('a context’s name in a pick, and a user’s name in a refusal, stay text', async () => {
    await editor.runCommand('Watchglass: Choose Context');
    await expectText(editor.page.locator('.quick-input-list'), '$(bug) stranger');
    await editor.pick('stranger');
    const hover = await sidebar.hover(/^Forbidden/, 'command:a');
    // The API server itself writes the brackets as entities.
    await expectText(hover, '[x](command:a)$(bug)&lt;b&gt;`id`');
    await editor.screenshot('sharing-refused');
    expect(await copyRow('$(bug) stranger')).toContain('[x](command:a)$(bug)');
  });
});
