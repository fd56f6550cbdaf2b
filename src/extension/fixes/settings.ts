import * as vscode from 'vscode';
import { shellOf, type Shell } from '../../core/model/shell';

const READ_ONLY_SETTING = 'watchglass.readOnlyContexts';

/**
 * In a remote window, `globalValue` is the remote machine's list if it has one. The user's own is then only in
 * `globalLocalValue`, which `inspect` returns though its type does not declare it.
 */
const SCOPES = ['globalLocalValue', 'globalValue', 'workspaceValue', 'workspaceFolderValue'];

/** Every scope can add patterns, and none can take any away. A value of the wrong type locks every context. */
export function readOnlyPatterns(): string[] {
  return [null, ...(vscode.workspace.workspaceFolders ?? [])]
    .map((folder): Record<string, unknown> => ({
      ...vscode.workspace.getConfiguration(undefined, folder).inspect(READ_ONLY_SETTING),
    }))
    .flatMap((values) => SCOPES.flatMap((scope) => values[scope]))
    .flatMap((pattern) => (typeof pattern === 'string' ? pattern : pattern ? '*' : []));
}

export function onReadOnlyChange(listener: (patterns: string[]) => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(READ_ONLY_SETTING)) listener(readOnlyPatterns());
  });
}

export function userShell(): Shell {
  return shellOf(vscode.env.shell);
}
