import * as vscode from 'vscode';
import type { Session } from '../engine/session';

const CTRL_C = '\x03';

/** Shows a run of Helm. A terminal that had Helm as its shell would close when that ends, and take the error with it. */
export class HelmTerminal implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  /** What came before VS Code was ready for it. */
  private early?: string[] = [];
  private hasEnded = false;

  constructor(private readonly session: Session) {
    vscode.window.createTerminal({ name: 'helm rollback', pty: this, isTransient: true }).show(true);
  }

  writeLine(line: string, isLast = false): void {
    this.hasEnded ||= isLast;
    if (this.early) this.early.push(line);
    else this.written.fire(`${line}\r\n`);
  }

  open(): void {
    const lines = this.early ?? [];
    this.early = undefined;
    for (const line of lines) this.writeLine(line);
  }

  /** Helm goes on: stopping it would leave the release pending. */
  close(): void {
    this.written.dispose();
  }

  handleInput(data: string): void {
    if (data === CTRL_C && !this.hasEnded) this.session.tell('interruptFix');
  }
}
