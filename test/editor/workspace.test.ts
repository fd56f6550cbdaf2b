import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { openEditor, packagedVsix, soon, type Editor } from '../harness/editor/editor';
import { sidebarOf } from '../harness/editor/sidebar';
import { textEditorOf } from '../harness/editor/text-editor';
import { writeFiles } from '../harness/files';
import { attachLab } from '../harness/lab/lab';
import { run } from '../harness/lab/system/run';
import { programPath } from '../harness/lab/tools/install';
import { helm3 } from '../harness/lab/tools/packages';
import { deployment } from '../harness/manifests';
import { startRelay } from '../harness/relay';
import { Stage } from '../harness/scenarios/support/stage';
import { reader } from '../harness/users';

const lab = attachLab();
const namespace = 'sources';
const PASSWORD = 'correct-horse-battery';

const values = (os: string) => `# Settings of the shop
replicaCount: 1
adminPassword: ${PASSWORD}
nodeSelector:
  kubernetes.io/os: ${os} # no Windows build yet
`;

describe.skipIf(!lab.hasNode)('the workspace, in the packaged extension', () => {
  let editor: Editor;
  let folder: string;
  let relay: Awaited<ReturnType<typeof startRelay>>;
  const textOf = (selector: string) => () => editor.webview().locator(selector).first().innerText();
  const git = (...args: string[]) =>
    run('git', ['-C', folder, '-c', 'user.name=Release bot', '-c', 'user.email=bot@example.com', ...args]);

  beforeAll(async () => {
    const stage = await Stage.create(lab, namespace);
    folder = mkdtempSync(join(tmpdir(), 'repository-'));
    const helm = (...args: string[]) => run(programPath(helm3, 'helm'), args, { cwd: folder });
    await helm('create', 'storefront');
    const defaults = readFileSync(join(folder, 'storefront/values.yaml'), 'utf8').replace(
      /^(replicaCount|nodeSelector):.*/gm,
      '',
    );
    const reports = deployment('reports', {
      pod: { serviceAccountName: 'reporter' },
    });
    const declared = (where: string) => stringify({ ...reports, metadata: { name: 'reports', namespace: where } });
    writeFiles(folder, {
      'storefront/values.yaml': values('linux') + defaults,
      'reports.yaml': declared(namespace),
      'staging.yaml': declared('staging'),
    });
    await git('init');
    await git('add', '.');
    await git('commit', '-m', 'Add the chart');
    writeFiles(folder, { 'storefront/values.yaml': values('linuz') + defaults });
    await git('commit', '-am', 'Pin the shop to Linux');
    await git('commit', '--allow-empty', '-m', 'Change nothing');
    await Promise.all([helm('install', 'shop', 'storefront', '-n', namespace), stage.apply(reports)]);
    relay = await startRelay(lab.server);
    const kubeconfig = await reader(lab, {
      user: 'author',
      namespace,
      resources: ['*'],
      verbs: ['*'],
      everywhere: true,
      server: relay.url,
    });
    editor = await openEditor({
      vsix: packagedVsix(),
      kubeconfig,
      folder,
      builtIns: ['git', 'git-base'],
      settings: { 'files.autoSave': 'off' },
    });
  });
  afterAll(async () => {
    await editor?.close();
    relay?.close();
    await lab.deleteNamespace(namespace);
    rmSync(folder, { recursive: true, force: true });
  });

  const open = (name: string) =>
    editor.inHost(
      `vscode.window.showTextDocument(vscode.Uri.file(${JSON.stringify(join(folder, name))}), { viewColumn: 1 })`,
    );

  test('opening a manifest contacts no cluster', async () => {
    await open('reports.yaml');
    await textEditorOf(editor).line('kind: Deployment').waitFor();
    expect(relay.connections()).toBe(0);
  });

  test('with a context open, it has its health and a diagnostic, and its lens opens the diagnosis', async () => {
    const text = textEditorOf(editor);
    await sidebarOf(editor).open();
    await expect.poll(text.lenses, soon).toEqual([expect.stringMatching(/reporter.* · lab › sources › reports$/)]);
    await expect.poll(text.problemCount, soon).toBe(1);
    expect(await (await text.quickFixes('serviceAccountName')).allInnerTexts()).toEqual([
      expect.stringContaining('Show the cause and the fix: Deployment sources/reports in lab'),
    ]);
    await editor.page.keyboard.press('Escape');
    await text.clickLens('lab › sources › reports', () =>
      editor.page.getByRole('tab', { name: /Diagnosis/ }).isVisible(),
    );
    await expect.poll(textOf('.source'), soon).toMatch(/^Set in\s+reports\.yaml:\d+ serviceAccountName/);
    await editor.screenshot('workspace-manifest');
  });

  test('the panel follows a file that changes on disk, and the diagnostic goes', async () => {
    const corrected = readFileSync(join(folder, 'reports.yaml'), 'utf8').replace('reporter', 'default');
    // VS Code's watcher starts in its own time, and misses what comes before.
    const afterWriting = () => (writeFiles(folder, { 'reports.yaml': corrected }), textOf('.source')());
    await expect
      .poll(afterWriting, { ...soon, interval: 1000 })
      .toMatch(/differs from the cluster\s+Not committed yet/);
    await expect.poll(textEditorOf(editor).problemCount, soon).toBe(0);
    await editor.closeAllEditors();
  });

  test('a red row leads to the line in values.yaml, and to its commit', async () => {
    const sidebar = sidebarOf(editor);
    await expect.poll(sidebar.spoken, soon).toContainEqual(expect.stringMatching(/^shop-storefront, .*linuz/));
    await sidebar.row('shop-storefront').click();
    await expect
      .poll(textOf('.source'), soon)
      .toMatch(
        /^Set in\s+storefront\/values\.yaml:5 .*\s+Helm values · used at storefront\/templates\/deployment\.yaml:\d+\s+\w{7} Pin the shop to Linux · Release bot/,
      );
    expect(await textOf('main')()).not.toContain(PASSWORD);
    await editor.screenshot('workspace-panel');
    await editor.webview().getByRole('button', { name: 'storefront/values.yaml:5', exact: true }).click();
    await expect.poll(textEditorOf(editor).cursor, soon).toBe('Ln 5, Col 26 (5 selected)');
  });

  test('the fix is first an edit of that line, which keeps its comment and is not saved', async () => {
    const first = editor.webview().locator('.fix.first').getByRole('button').first();
    await expect.poll(() => first.innerText(), soon).toContain('Edit the file');
    await first.click();
    await textEditorOf(editor)
      .line(/os:\slinux\s#\sno\sWindows\sbuild\syet/)
      .waitFor();
    await expect.poll(textOf('.source'), soon).toMatch(/differs from the cluster[^]*unsaved changes/);
    expect(readFileSync(join(folder, 'storefront/values.yaml'), 'utf8')).toContain('linuz');
    expect(await textEditorOf(editor).problemCount()).toBe(0);
    await editor.screenshot('workspace-edited');
  });
});
