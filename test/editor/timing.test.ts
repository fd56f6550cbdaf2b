import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readRecording } from '../../src/cluster/recording/recording-file';
import { Diagnosis } from '../../src/core/engine/diagnose';
import { World } from '../../src/core/world/world';
import { observationsOf } from '../../src/app/recorded';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { attachLab } from '../harness/lab/lab';
import { checkout } from '../harness/lab/system/paths';
import { probeStage } from '../harness/probing';
import { soundNginx } from '../harness/routes';

const lab = attachLab();
let stage: Awaited<ReturnType<typeof probeStage>>;
let editor: Editor;
const text = (selector: string) => () => editor.webview().locator(selector).allInnerTexts();

beforeAll(async () => {
  stage = await probeStage(lab, 'timing', ['*']);
  const kubeconfig = stage.kubeconfigFor(await soundNginx(lab, { location: 'proxy_read_timeout 6s;' }));
  editor = await openEditor({ vsix: packagedVsix(), kubeconfig });
});
afterAll(async () => {
  await editor?.close();
  await stage?.stop();
  await lab.deleteNamespace('timing');
});

test('the Streams view lists the watches, and finds the timeout unasked', async () => {
  await sidebarOf(editor).open();
  const { spoken } = sidebarOf(editor, 'Streams');
  await expect
    .poll(spoken, soon)
    .toContainEqual(expect.stringMatching(/^pods in timing, stream, healthy, open \d+ s · [1-9]\d* reconnect/));
  await expect.poll(async () => (await spoken())[0], soon).toMatch(/^quiet watches are cut at [56]/);
});

test('a probe is drawn live, and ends by itself with a line at the timeout', async () => {
  await editor.runCommand('Watchglass: Probe Watch Streams');
  await expect.poll(text('.outcome'), soon).toContain('open');
  await editor.screenshot('timing-running');
  await editor.webview().getByRole('button', { name: 'Long run' }).waitFor({ timeout: 60_000 });
  expect(await text('.meta')()).toEqual([expect.stringMatching(/stream.idle-timeout\s+confirmed/)]);
  const line = await editor.webview().locator('.finding .line').first().boundingBox();
  const cutEnd = await editor.webview().locator('.finding .end.fault').first().boundingBox();
  // A timeout is measured to within a second, which is about 70 px here.
  expect(Math.abs(cutEnd!.x - line!.x)).toBeLessThan(60);
  const legend = editor.webview().locator('.finding .legend', { hasText: 'bookmark: ' });
  expect((await legend.boundingBox())!.y).toBeLessThan(line!.y);
  await editor.screenshot('timing-idle-timeout');
});

test('the keyboard reads a lane’s timings, and the remedy can be copied', async () => {
  await editor.webview().locator('.finding [role=listitem]').first().focus();
  const [first] = await text('.finding .details')();
  await editor.page.keyboard.press('ArrowDown');
  await expect.poll(async () => (await text('.finding .details')())[0], soon).not.toBe(first);
  // A lane on a shared HTTP/2 connection has no handshake of its own.
  const next = async () => (await editor.page.keyboard.press('ArrowDown'), (await text('.finding .details')())[0]);
  await expect.poll(next, soon).toMatch(/connected at [\d.]+ m?s; TLS at/);
  await editor.webview().getByRole('button', { name: 'Copy', exact: true }).first().click();
  await expect
    .poll(() => editor.page.evaluate(() => navigator.clipboard.readText()), soon)
    .toContain('proxy_read_timeout 1h;');
});

test('two routes are compared side by side, and Stop keeps what is known', { tags: 'slow' }, async () => {
  await editor.runCommand('Watchglass: Compare Routes');
  await editor.pick('direct');
  await expect
    .poll(text('h1'), soon)
    .toEqual([
      expect.stringMatching(/^proxied: Quiet watches are cut/),
      expect.stringMatching(/^direct: .* ([89]|\d\d) s/),
    ]);
  // A click on a watch's row leaves a running probe alone.
  await sidebarOf(editor, 'Streams').row('pods in timing').click();
  await editor.page.locator('.statusbar').getByText('A probe is running').waitFor();
  await editor.screenshot('timing-row-clicked');
  await editor.webview().getByRole('button', { name: 'Stop' }).click();
  await expect.poll(text('.notes li'), soon).toContainEqual(expect.stringContaining('direct does not show it'));
  expect(await text('.gaps li')()).toContain('direct: The probe was stopped before it reached 65 s');
  expect((await text('h1')())[1]).toMatch(
    /^direct: Stopped early: no fault in the first \d+ s. Longer watches were not/,
  );
  expect(await editor.webview().locator('.routes > section').last().locator('.codicon-question').count()).toBe(1);
  await editor.screenshot('timing-compared');

  await sidebarOf(editor, 'Streams').row('pods in timing').click();
  await expect.poll(text('header > span:first-child'), soon).toEqual([expect.stringMatching(/proxied · probed \d\d:/)]);
});

// test/harness/editor/record-faults.ts probed these. The api tier finds each of them live.
test('each other fault is drawn with its verdict', async () => {
  const file = join(checkout, 'test/fixtures/probed-faults.json.gz');
  await editor.setTheme('light');
  await editor.runCommand('Watchglass: Open Recording');
  await editor.chooseFile(file);

  const recording = await readRecording(file);
  const drawn = [];
  for (const probe of recording.probes) {
    const [first] = new Diagnosis(new World(observationsOf({ ...recording, probes: [probe] }))).report({}).findings;
    await sidebarOf(editor, 'Streams').row(first.brief).click();
    await expect.poll(text('.finding > div > h3'), soon).toEqual([first.summary]);
    drawn.push(
      `${(await text('.cause')()).join()}${(await text('.finding .outcome.fault')()).length > 0 ? ', with lanes' : ''}`,
    );
    await editor.screenshot(`timing-${first.cause}`);
  }
  const withLanes = ['buffered', 'http2-stall', 'max-lifetime', 'silent-drop', 'backend-restart'];
  expect(drawn).toEqual([
    ...withLanes.map((cause) => `stream.${cause}, with lanes`),
    'stream.upgrade-refused',
    'stream.version-skew',
    'api.etcd-unhealthy',
  ]);
});
