import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { textEditorOf } from '../harness/editor/text-editor';
import { attachLab } from '../harness/lab/lab';
import { run } from '../harness/lab/system/run';
import { waitFor } from '../harness/lab/wait';
import { QUOTA_REFUSAL, routineLog } from '../harness/logs';

const folder = mkdtempSync(join(tmpdir(), 'wg-texts-'));
const loginTrace = join(folder, 'logged-in');
let editor: Editor;
let text: ReturnType<typeof textEditorOf>;

const HARMLESS = 'W0314 09:26:50.000001       1 client_config.go:618] Neither --kubeconfig nor --master was specified.';
const CONTROLLER = `I0314 09:26:49.100200       1 main.go:41] starting
${HARMLESS}
${QUOTA_REFUSAL}
${QUOTA_REFUSAL}
${QUOTA_REFUSAL}
goroutine 1 [running]:
main.grind(0x0)
\t/src/mill/grind.go:18 +0x1d
main.main()
\t/src/mill/main.go:9 +0x25
I0314 09:26:59.100200       1 main.go:77] the last line
`;
const CURL = `$ time curl -v https://192.0.2.7:6443/api/v1/namespaces/mill/pods?watch
> GET /api/v1/namespaces/mill/pods?watch HTTP/1.1
< HTTP/1.1 200 OK
< Transfer-Encoding: chunked
* transfer closed with outstanding read data remaining
curl: (18) transfer closed with outstanding read data remaining

real\t1m0.044s
`;
const MARKUP = '[run](command:workbench.action.closeWindow)**b**<img/src=x>$(zap)x';
const LARGE = routineLog(51 * 2 ** 20);
const FILES = {
  'controller.log': CONTROLLER,
  'rotated.log.20250314-092653': Buffer.from(`\ufeff${CONTROLLER.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'curl.log': CURL,
  'sample.py': `HARMLESS = '''\n${HARMLESS}\n'''\nREFUSAL = '''\n${QUOTA_REFUSAL}\n'''\n`,
  'markup.log': `panic: ${MARKUP}\n`,
  'mixed.log': `${routineLog(3000)}{"level":50,"msg":"no stock"}\n${routineLog(3000)}level=warn msg=slow\n`,
  'archive.bin': gzipSync(CONTROLLER),
  'large.log': `${LARGE}${QUOTA_REFUSAL}\n${routineLog(50_000)}`,
};

const panel = () => editor.webview();
const verdict = () => panel().locator('h1').innerText();
const explain = () => editor.runCommand('Watchglass: Explain Selection or File');

function setDecorations(value: string) {
  writeFileSync(join(folder, '.vscode/settings.json'), JSON.stringify({ 'watchglass.decorations': value }));
}

beforeAll(async () => {
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);
  mkdirSync(join(folder, '.vscode'));
  setDecorations('all');
  // Any contact with the cluster starts with this login.
  const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: 'touch', args: [loginTrace] };
  const kubeconfig = join(folder, '.vscode/kubeconfig');
  writeFileSync(
    kubeconfig,
    JSON.stringify({
      'current-context': 'lab',
      contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab' } }],
      clusters: [{ name: 'lab', cluster: { server: attachLab().server } }],
      users: [{ name: 'lab', user: { exec } }],
    }),
  );
  editor = await openEditor({
    vsix: packagedVsix(),
    kubeconfig,
    folder,
    settings: { 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 50 },
  });
  text = textEditorOf(editor);
});
afterEach(async () => {
  // An edit that is not saved yet would raise a question.
  await editor.execute('workbench.action.files.saveFiles');
  await editor.closeAllEditors();
});
afterAll(async () => {
  await editor?.close();
  rmSync(folder, { recursive: true, force: true });
});

test('a log is marked unasked, with a verdict, a hover, a Problems entry and folds', async () => {
  await text.open('controller.log');
  await expect.poll(text.gutter, soon).toEqual(['2 harmless', '3 cause-error', '4 repeat', '5 repeat']);
  await expect
    .poll(text.notes, soon)
    .toEqual([expect.stringMatching(/^harmless/), expect.stringMatching(/cause: quota.* ×3$/)]);
  await expect
    .poll(text.lenses, soon)
    .toEqual([
      expect.stringMatching(/cause: quota.* · line 3$/),
      'Show diagnosis',
      expect.stringMatching(/cause: quota.* ×3$/),
    ]);
  await text.clickLens('· line 3', async () => (await text.cursor()).startsWith('Ln 3, '));

  const hover = await text.hover('exceeded');
  await expect
    .poll(() => hover.innerText(), soon)
    .toMatch(/Root cause · \w+ · admission\.quota[^]*floor[^]*Seen 3 times/);
  await editor.screenshot('text-hover');

  await editor.execute('workbench.actions.view.problems');
  const entries = editor.page.locator('.markers-panel .marker-message-line');
  await expect
    .poll(() => entries.allInnerTexts(), soon)
    .toEqual([expect.stringMatching(/quota[^]*Watchglass[^]*Ln 3/)]);
  await editor.execute('workbench.action.closePanel');

  // Folding by indentation would leave the functions' names.
  const folded = async () => {
    // VS Code drops the command while it works out the ranges anew.
    await editor.execute('editor.fold', { selectionLines: [5] });
    return text.group.locator('.view-lines').innerText();
  };
  await expect.poll(folded, soon).not.toMatch(/main\.(grind|main)/);
  expect(await text.line('last').isVisible()).toBe(true);
});

test('a file’s errors are tinted and stepped through, and its lines filtered and grouped in a view', async () => {
  await text.open('mixed.log');
  await text.click(/worker=0/);
  await editor.page.keyboard.press('F7');
  await expect.poll(text.cursor, soon).toMatch(/^Ln 37,/);
  const tinted = text.group.locator('.view-overlays .cdr[class*="TextEditorDecorationType"]');
  await expect.poll(() => tinted.count(), soon).toBeGreaterThan(0);
  expect(await text.problemCount()).toBe(0);
  await editor.screenshot('log-file');
  await editor.runCommand('Watchglass: Group Repeats');
  await text.line(/72x.*served/).waitFor();
  await editor.runCommand('Watchglass: Filter Log…');
  await editor.pick('Errors and warnings');
  await text.line(/Filtered,.2.of/).waitFor();
  await text.click(/msg=slow/);
  await editor.page.keyboard.press('F12');
  await editor.page.locator('.tab.active', { hasText: 'mixed.log' }).waitFor();
  await expect.poll(text.cursor, soon).toMatch(/^Ln 74,/);
});

test('a rotated log in UTF-16 is marked, and edits move and remove its marks and its diagnosis', async () => {
  await text.open('rotated.log.20250314-092653');
  await text.clickLens('Show diagnosis', () => editor.page.locator('.tab', { hasText: 'Diagnosis: ' }).isVisible());
  await expect.poll(verdict, soon).toContain('floor');
  expect(await panel().locator('header').innerText()).toContain('From the text alone');
  await text.click('starting');
  await editor.page.keyboard.press('Control+Shift+K');
  await expect.poll(text.gutter, soon).toEqual(['1 harmless', '2 cause-error', '3 repeat', '4 repeat']);
  // VS Code moves the marks by itself. The panel has the new numbers only once the text is read again.
  await panel().getByRole('button', { name: 'Line 1' }).waitFor();
  await panel().getByRole('button', { name: 'Line 2' }).first().click();
  await expect.poll(text.cursor, soon).toMatch(/^Ln 2, Col \d+ \(\d+ selected\)/);
  await editor.screenshot('text-panel');
  // What the jump selected is not taken for the user's selection.
  await explain();
  await expect.poll(text.lenses, soon).toContain('Stop explaining');
  expect(await text.gutter()).toHaveLength(4);

  await editor.page.keyboard.press('Control+A');
  await editor.page.keyboard.insertText('all quiet');
  await expect.poll(verdict, soon).toBe('This text shows no known cause.');
  await expect.poll(async () => [await text.gutter(), await text.problemCount()], soon).toEqual([[], 0]);
  expect(await panel().locator('.verdict .state').getAttribute('aria-label')).toBe('unknown');
  await panel().locator('.advice button').first().click();
  await expect.poll(text.clipboard, soon).toMatch(/^kubectl /);
  await editor.screenshot('text-nothing');
});

test('quick fixes copy a setting, and edit a saved log', async () => {
  await text.open('curl.log');
  await expect.poll(text.gutter, soon).toEqual(['2 cause-error', '5 evidence', '8 evidence']);
  await text.quickFix('GET', 'proxy in front');
  await expect.poll(text.clipboard, soon).toMatch(/^proxy_read_timeout /);
  const fixes = await text.quickFixes('GET');
  expect((await fixes.allInnerTexts()).join()).toMatch(/watch=true[^]*Probe Watch Streams[^]*Show the diagnosis/);
  await editor.screenshot('text-quick-fix');
  await editor.page.keyboard.press('Enter');
  await expect
    .poll(() => readFileSync(join(folder, 'curl.log'), 'utf8'), soon)
    .toBe(CURL.replace('?watch HTTP', '?watch=true HTTP'));
  await expect.poll(text.gutter, soon).not.toContain('2 cause-error');
});

test('source code is left alone until asked, and then only the selection is marked', async () => {
  await text.open('controller.log');
  await expect.poll(text.problemCount, soon).toBe(1);
  await text.open('sample.py');
  await text.click('exceeded');
  await expect.poll(text.problemCount, soon).toBe(0);
  // Far longer than the log took.
  await editor.page.waitForTimeout(1000);
  expect([await text.gutter(), await text.lenses()]).toEqual([[], []]);
  await editor.page.keyboard.press('Control+L');
  await explain();
  await expect.poll(text.gutter, soon).toEqual(['5 cause-error']);
  await panel().getByRole('button', { name: 'Line 5' }).first().waitFor();
  await editor.page.keyboard.press('Control+Home');
  await editor.page.keyboard.press('Enter');
  await panel().getByRole('button', { name: 'Line 6' }).first().waitFor();
  await panel().getByRole('button', { name: 'Explain all of it' }).click();
  await expect.poll(text.gutter, soon).toEqual(['3 harmless', '6 cause-error']);
  await expect.poll(text.lenses, soon).toHaveLength(4);
  await text.clickLens('Stop explaining', async () => (await text.gutter()).length === 0);
});

test('the setting narrows the marks or turns them off, and Explain still works', async () => {
  await text.open('controller.log');
  setDecorations('problems');
  await expect.poll(text.gutter, soon).toEqual(['3 cause-error', '4 repeat', '5 repeat']);
  setDecorations('off');
  await expect
    .poll(async () => [await text.gutter(), await text.lenses(), await text.problemCount()], soon)
    .toEqual([[], [], 0]);
  await explain();
  await expect.poll(text.gutter, soon).toHaveLength(4);
  setDecorations('all');
});

test('a real stack trace leads to its source line, from the log and from the panel', async () => {
  const source = join(folder, 'src/price.js');
  mkdirSync(join(folder, 'src'));
  writeFileSync(source, `const cart = {};\n\nJSON.parse(cart.total);\n`);
  const { stderr } = await run(process.execPath, [source], { check: false });
  // As it would read from a container.
  writeFileSync(join(folder, 'crash.log'), stderr.replaceAll(folder, '/app'));
  const isAtFrame = () =>
    editor.inHost(`{
      const { document, selection } = vscode.window.activeTextEditor;
      require('node:assert').deepEqual([document.uri.fsPath, selection.active.line], ['${source}', 2]);
    }`);
  const log = `vscode.Uri.file('${join(folder, 'crash.log')}')`;
  await editor.inHost(`vscode.window.showTextDocument(${log})`);
  const link = text.group
    .locator('.view-line', { hasText: /at.Object/ })
    .locator('.detected-link, .detected-link-active');
  const follow = () => link.last().click({ modifiers: ['Control'], timeout: 10_000 });
  await waitFor('the link to open', () =>
    follow().then(() => waitFor('the file', () => isAtFrame().then(() => true), { timeoutMs: 10_000 })),
  );
  await expect.poll(isAtFrame, soon).toBeUndefined();

  await editor.closeAllEditors();
  await editor.inHost(`vscode.commands.executeCommand('watchglass.explain', ${log})`);
  await panel().getByRole('button', { name: '/app/src/price.js:3' }).click();
  await expect.poll(isAtFrame, soon).toBeUndefined();
  await editor.screenshot('frame');
});

test('markup and command links in a log stay text', async () => {
  await text.open('markup.log');
  await explain();
  await expect.poll(verdict, soon).toContain(MARKUP);
  expect(await panel().locator('main :is(a, img, b, .codicon-zap)').count()).toBe(0);
  const hover = await text.hover('panic');
  await expect.poll(() => hover.innerText(), soon).toContain(MARKUP);
  expect(await hover.locator('.markdown-hover :is(a, img, .codicon)').allInnerTexts()).toEqual(['container.crash']);
});

test('binary data gets a clear message', async () => {
  await editor.chooseFromMenu(text.file('archive.bin'), 'Explain Selection or File');
  const messages = () => editor.page.locator('.notification-toast').allTextContents();
  await expect.poll(messages, soon).toContainEqual(expect.stringContaining('archive.bin is gzipped'));
});

test(
  'a file over 50 MB is scanned from disk, and its evidence opens an excerpt with true line numbers',
  { tags: 'slow' },
  async () => {
    const line = LARGE.split('\n').length;
    await text.open('large.log');
    await explain();
    await panel()
      .getByRole('button', { name: `Line ${line}` })
      .first()
      .click();
    await text.line('exceeded').waitFor();
    expect(await text.line('exceeded').innerText()).toMatch(new RegExp(`^${line}\\s│\\sE0314`));
    await expect.poll(text.gutter, soon).toEqual(['cause-error']);
    await editor.screenshot('text-excerpt');
    await editor.page.keyboard.type('x');
    await editor.page.getByText('Cannot edit in read-only editor').first().waitFor();
  },
);

test('the clipboard opens as a document, and nothing so far has contacted the cluster', async () => {
  await editor.page.locator('.part.editor').click();
  await editor.page.evaluate((content) => navigator.clipboard.writeText(content), `pasted\n${QUOTA_REFUSAL}`);
  await editor.runCommand('Watchglass: Explain Clipboard');
  await expect.poll(text.gutter, soon).toEqual(['2 cause-error']);
  await expect.poll(verdict, soon).toContain('floor');
  expect(existsSync(loginTrace)).toBe(false);
  await editor.execute('workbench.action.revertAndCloseActiveEditor');
  await editor.runCommand('Watchglass: Focus on Cluster View');
  await expect.poll(() => existsSync(loginTrace), soon).toBe(true);
});
