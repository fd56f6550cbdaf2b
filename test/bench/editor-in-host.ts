// Runs inside the extension host.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { QUOTA_REFUSAL, routineLog } from '../harness/logs';
import { BUSY_UNDER_MS, watchMainThread } from './main-thread';

const MARKED_WITHIN_MS = 1000;
const PATIENCE_MS = 60_000;
/** For VS Code's own work on a new window or document, which is not ours to measure. */
const SETTLE_MS = 5000;

/** A text's marks and its Problems entries are drawn in one go, and only the entries can be read back. */
async function untilProblemAt(
  { uri }: vscode.TextDocument,
  line: number,
  told: vscode.Event<unknown>,
  act: () => Thenable<unknown>,
) {
  const longestHold = watchMainThread();
  let began = performance.now();
  // The clock starts when VS Code tells extensions of it, and not while it is still busy itself.
  const listener = told(() => {
    began = performance.now();
    listener.dispose();
  });
  await act();
  while (!vscode.languages.getDiagnostics(uri).some(({ range }) => range.start.line === line)) {
    if (performance.now() - began > PATIENCE_MS) throw new Error(`Line ${line + 1} of ${uri.path} got no mark.`);
    await sleep(5);
  }
  const markedMs = Math.round(performance.now() - began);
  await sleep(100);
  return { markedMs, ...longestHold() };
}

async function measure(folder: string, megabytes: number) {
  const file = join(folder, `${megabytes}.log`);
  writeFileSync(file, `${routineLog(megabytes * 1e6)}${QUOTA_REFUSAL}\n`);
  const document = await vscode.workspace.openTextDocument(file);
  await sleep(SETTLE_MS);
  const line = document.lineCount - 2;
  const shown = await untilProblemAt(document, line, vscode.window.onDidChangeVisibleTextEditors, () =>
    vscode.window.showTextDocument(document),
  );
  await sleep(SETTLE_MS);
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, new vscode.Position(0, 0), `${QUOTA_REFUSAL}\n`);
  edit.delete(document.uri, document.lineAt(line).range);
  const edited = await untilProblemAt(document, 0, vscode.workspace.onDidChangeTextDocument, () =>
    vscode.workspace.applyEdit(edit),
  );
  await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  console.log(
    `${megabytes} MB: marked ${shown.markedMs} ms after it is shown and ${edited.markedMs} ms after an edit; ` +
      `the host's main thread is held for ${shown.heldMs} and ${edited.heldMs} ms at most (${shown.busyMs} and ${edited.busyMs} ms on a core)`,
  );
  return { markedMs: shown.markedMs, busyMs: Math.max(shown.busyMs, edited.busyMs) };
}

export async function run(): Promise<void> {
  await vscode.extensions.getExtension('watchglass.watchglass')!.activate();
  // VS Code's own searches for links and merge conflicts share the thread, and each reads the whole document in one go.
  for (const setting of ['editor.links', 'merge-conflict.decorators.enabled', 'merge-conflict.codeLens.enabled'])
    await vscode.workspace.getConfiguration().update(setting, false, true);
  const folder = mkdtempSync(join(tmpdir(), 'wg-bench-'));
  try {
    // The first one also pays for the start of the worker.
    const usual = await measure(folder, 5);
    const largest = await measure(folder, 49);
    if (usual.markedMs > MARKED_WITHIN_MS || Math.max(usual.busyMs, largest.busyMs) >= BUSY_UNDER_MS)
      throw new Error('A target was missed.');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
