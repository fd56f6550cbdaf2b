// When the palette closes over a webview, VS Code waits 50 ms and then posts the webview an order to focus itself. A
// picker that opens while that order is on its way loses the keyboard to it, and no API gives the keyboard back.
import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';
import type { FromWebview } from '../../protocol/panel';

const ORDER_IS_POSTED_MS = 60;
/** A webview that is still loading does not answer. */
const ANSWER_WITHIN_MS = 1000;

const panels = new Set<vscode.WebviewPanel>();

export function trackFocusOf(panel: vscode.WebviewPanel): void {
  panels.add(panel);
  panel.onDidDispose(() => panels.delete(panel));
}

/** Resolves when the active panel has carried out any such order: a ping queues behind it. */
export async function focusHandover(): Promise<void> {
  const panel = [...panels].find(({ active }) => active);
  if (!panel) return;
  await sleep(ORDER_IS_POSTED_MS);
  if (!panels.has(panel)) return;
  let listener: vscode.Disposable | undefined;
  const answer = new Promise<void>((resolve) => {
    listener = panel.webview.onDidReceiveMessage(({ type }: FromWebview) => type === 'pong' && resolve());
  });
  void panel.webview.postMessage({ type: 'ping' });
  await Promise.race([answer, sleep(ANSWER_WITHIN_MS)]);
  listener?.dispose();
}
