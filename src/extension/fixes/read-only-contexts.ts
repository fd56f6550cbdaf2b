import type * as vscode from 'vscode';
import { isReadOnly } from '../../core/model/read-only';
import type { Session } from '../engine/session';
import { onReadOnlyChange, readOnlyPatterns } from './settings';

/** For menus, which ask too often to read the setting each time. It only hides commands: the worker refuses them. */
export class ReadOnlyContexts implements vscode.Disposable {
  private patterns?: string[];
  private readonly listener: vscode.Disposable;

  constructor(onChange: () => void) {
    this.listener = onReadOnlyChange((patterns) => {
      this.patterns = patterns;
      onChange();
    });
  }

  has({ summary, label }: Session): boolean {
    return !!summary && isReadOnly(label, (this.patterns ??= readOnlyPatterns()));
  }

  dispose(): void {
    this.listener.dispose();
  }
}
