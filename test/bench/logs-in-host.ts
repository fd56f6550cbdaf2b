// Runs inside the extension host.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { BUSY_UNDER_MS, watchMainThread } from './main-thread';

const SHARE_OF_A_CORE = 0.1;
const FILL_MS = 20_000;
const MEASURE_MS = 20_000;

/** Of the main thread alone. */
const cpuMs = () => Number(readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[0]) / 1e6;

export async function run(): Promise<void> {
  await vscode.extensions.getExtension('watchglass.watchglass')!.activate();
  await vscode.commands.executeCommand('watchglass.showLogs', { kind: 'Deployment', namespace: 'chatty', name: 'web' });
  await sleep(FILL_MS);
  const editor = vscode.window.activeTextEditor!;
  const { document } = editor;
  const [version, cpuBefore] = [document.version, cpuMs()];
  const linesRead = () => Number(/[\d,]+/.exec(document.lineAt(1).text)?.[0].replaceAll(',', '')) + document.lineCount;
  const [linesBefore, allBefore] = [linesRead(), process.cpuUsage()];
  await sleep(MEASURE_MS);
  const cpu = Math.round(cpuMs() - cpuBefore);
  const { user, system } = process.cpuUsage(allBefore);
  const [share, wholeShare] = [cpu, (user + system) / 1000].map((ms) => ms / MEASURE_MS);
  const percent = (part: number) => `${(part * 100).toFixed(1)}%`;
  const [lines, updates] = [linesRead() - linesBefore, document.version - version];
  // Afterwards, since the watching costs processor time itself.
  const longestHold = watchMainThread();
  await sleep(MEASURE_MS);
  const { heldMs, busyMs } = longestHold();
  const fromEnd = () => document.lineCount - 1 - editor.visibleRanges.at(-1)!.end.line;
  console.log(
    `${Math.round((lines * 1000) / MEASURE_MS)} lines a second, ${updates} updates in ${MEASURE_MS / 1000} s; ` +
      `the host's main thread uses ${percent(share)} of a core, and is held for ${heldMs} ms at most (${busyMs} ms on a core); ` +
      `with its workers the host uses ${percent(wholeShare)}`,
  );
  if (!/lines were dropped/.test(document.lineAt(1).text)) throw new Error('The buffer never filled.');
  for (let tries = 0; fromEnd() > 0; tries++) {
    if (tries > 100) throw new Error('The editor did not stay at the end.');
    await sleep(100);
  }
  await vscode.commands.executeCommand('editorScroll', { to: 'up', by: 'line', value: 300 });
  await sleep(2000);
  const topLine = () => document.lineAt(editor.visibleRanges[0]!.start).text;
  const read = topLine();
  // Longer than the buffer lasts.
  await sleep(10_000);
  if (topLine() !== read)
    throw new Error(`The lines that were being read did not stay: the editor is ${fromEnd()} lines from the end.`);
  const held = document.version;
  await vscode.commands.executeCommand('cursorBottom');
  await vscode.commands.executeCommand('editorScroll', { to: 'down', by: 'page', value: 20 });
  await sleep(4000);
  if (document.version < held + 2) throw new Error('The log did not go on at its end.');
  if (busyMs >= BUSY_UNDER_MS || wholeShare >= SHARE_OF_A_CORE) throw new Error('A target was missed.');
}
