import * as vscode from 'vscode';
import { focusHandover } from './panel/focus-handover';

/** Another extension's webview can still take the focus as a question opens, which would dismiss it. */
const STAYS_OPEN = { ignoreFocusOut: true };

export async function pickOne<Item extends vscode.QuickPickItem>(
  items: readonly Item[] | Promise<readonly Item[]>,
  options: Omit<vscode.QuickPickOptions, 'canPickMany'>,
): Promise<Item | undefined> {
  // The picker reports the items' failure, which must not count as unhandled until then.
  Promise.resolve(items).catch(() => {});
  await focusHandover();
  return vscode.window.showQuickPick(items, { ...options, ...STAYS_OPEN });
}

export async function askForText(options: vscode.InputBoxOptions): Promise<string | undefined> {
  await focusHandover();
  return vscode.window.showInputBox({ ...options, ...STAYS_OPEN });
}

/** To be shown at once. */
export async function createPicker(): Promise<vscode.QuickPick<vscode.QuickPickItem>> {
  await focusHandover();
  return Object.assign(vscode.window.createQuickPick(), STAYS_OPEN);
}

/** On a remote host, the file dialogs are pickers too. */
export async function askForFileToOpen(options: vscode.OpenDialogOptions): Promise<vscode.Uri | undefined> {
  await focusHandover();
  return (await vscode.window.showOpenDialog(options))?.[0];
}

export async function askForFileToSave(options: vscode.SaveDialogOptions): Promise<vscode.Uri | undefined> {
  await focusHandover();
  return vscode.window.showSaveDialog(options);
}
