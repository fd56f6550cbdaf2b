// Between VS Code's URIs and ranges, and the worker's.
import { sep } from 'node:path';
import * as vscode from 'vscode';
import type { TextRange } from '../../core/model/origin';
import { isYamlFile, type FileRange } from '../../core/model/workspace';
import { checksumOf } from '../../core/util/checksum';
import { oneLine } from '../../core/util/format';

export function pathOf({ fsPath }: vscode.Uri): string {
  return fsPath.replaceAll(sep, '/');
}

export function isWorkspaceYaml({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === 'file' && isYamlFile(uri.path) && !!vscode.workspace.getWorkspaceFolder(uri);
}

export function rangeOf({ line, column, endLine, endColumn }: TextRange): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

/** `chart/values.yaml:12`. */
export function whereIs({ file, range }: FileRange): string {
  return oneLine(`${vscode.workspace.asRelativePath(vscode.Uri.file(file))}:${range.line}`);
}

export function isAsRead(document: vscode.TextDocument, checksum: number): boolean {
  return checksumOf(document.getText().replaceAll('\r\n', '\n')) === checksum;
}
