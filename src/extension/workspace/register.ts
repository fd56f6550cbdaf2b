import type * as vscode from 'vscode';

export function register(): vscode.Disposable[] {
  return [];
}
