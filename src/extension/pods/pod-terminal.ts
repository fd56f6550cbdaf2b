import * as vscode from 'vscode';
import { oneLine } from '../../core/util/format';
import type { PodEvent, ShellPlan } from '../../protocol/pods';
import type { Session } from '../engine/session';
import { readOnlyPatterns } from '../fixes/settings';

/** VS Code does not say when it has drawn something, but the terminal answers this query only then. */
const STATUS_QUERY = '\x1b[5n';
const STATUS_ANSWER = '\x1b[0n';
const ANSWER_WITHIN_MS = 10_000;
/** A program that is cut off leaves its own screen, a hidden cursor or mouse reports behind. */
const RESET_MODES = '\x1b[?25h\x1b[?1000;1002;1003;1006l';

/** A shell in a pod. The worker holds its stream. */
export class PodTerminal implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  private readonly closed = new vscode.EventEmitter<number>();
  readonly onDidWrite = this.written.event;
  readonly onDidClose = this.closed.event;
  readonly terminal: vscode.Terminal;
  private hasEnded = false;
  private unanswered = 0;
  private patience?: NodeJS.Timeout;

  constructor(
    readonly session: Session,
    private readonly plan: ShellPlan,
    private readonly onClose: () => void,
  ) {
    const iconPath = new vscode.ThemeIcon('server-environment');
    this.terminal = vscode.window.createTerminal({ name: oneLine(plan.name), pty: this, isTransient: true, iconPath });
    this.terminal.show();
  }

  open(size: vscode.TerminalDimensions = { columns: 80, rows: 24 }): void {
    if (!this.session.isWatching) this.end('The context is no longer open.');
    else this.session.tell('openTerminal', this.plan.id, { ...size }, readOnlyPatterns());
  }

  close(): void {
    clearTimeout(this.patience);
    this.session.tell('closeTerminal', this.plan.id);
    this.onClose();
  }

  setDimensions({ columns, rows }: vscode.TerminalDimensions): void {
    this.session.tell('resizeTerminal', this.plan.id, { columns, rows });
  }

  handleInput(data: string): void {
    if (this.unanswered > 0 && data === STATUS_ANSWER) {
      this.unanswered--;
      this.resume();
    } else if (!this.hasEnded) this.session.tell('writeToTerminal', this.plan.id, data);
    else if (data === '\r') this.exit(0);
  }

  onEvent(event: Exclude<PodEvent, { type: 'forwards' }>): void {
    if (event.type === 'terminal-ended') return event.code === undefined ? this.end() : this.exit(event.code);
    this.written.fire(event.waits ? event.text + STATUS_QUERY : event.text);
    if (!event.waits) return;
    this.unanswered++;
    this.patience = setTimeout(() => this.resume(), ANSWER_WITHIN_MS);
  }

  /** It stays open, so that the reason can be read. */
  end(why?: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.written.fire(`${RESET_MODES}\r\n${why ? `${why} ` : ''}Press Enter to close.`);
  }

  private exit(code: number): void {
    this.hasEnded = true;
    this.closed.fire(code);
    this.close();
  }

  private resume(): void {
    clearTimeout(this.patience);
    this.session.tell('resumeTerminal', this.plan.id);
  }
}
