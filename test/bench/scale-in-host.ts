// Runs inside the extension host.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { BUSY_UNDER_MS, watchMainThread } from './main-thread';

/** For VS Code's own work on a new window, which is not ours to measure. */
const SETTLE_MS = 10_000;
const MEASURE_MS = 30_000;

export async function run(): Promise<void> {
  await sleep(SETTLE_MS);
  const longestHold = watchMainThread();
  await vscode.commands.executeCommand('watchglass.cluster.focus');
  await vscode.commands.executeCommand('watchglass.diagnoseRollout', { kind: 'Cluster', name: 'cluster' });
  await sleep(MEASURE_MS);
  const { heldMs, busyMs } = longestHold();
  const isMet = busyMs < BUSY_UNDER_MS;
  console.log(
    `${isMet ? 'met   ' : 'MISSED'} while the cluster loads and changes, ` +
      `the host's main thread is held for ${busyMs} ms on a core (under ${BUSY_UNDER_MS}), and waits ${heldMs} ms at most`,
  );
  if (!isMet) throw new Error('A target was missed.');
}
