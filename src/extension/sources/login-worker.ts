import { join } from 'node:path';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import * as vscode from 'vscode';
import type { EditorSettings, LoginWait } from '../../core/model/login';
import type { Borrowing, LoginCommand, LoginEvent, LoginSetup } from '../../protocol/login';
import { hasUserJustActed } from '../engine/attention';
import { inertMessage } from '../plain-text';

interface Running {
  thread: Worker;
  port: MessagePort;
}

interface Notice {
  wait: LoginWait;
  /** Absent until it is on screen. */
  toast?: { redraw(): void; close(): void };
}

/** Starts the thread that runs credential plugins when one is first needed, and shows what they say while they wait. */
export class LoginWorker {
  private running?: Running;
  private readonly notices = new Map<number, Notice>();

  constructor(private readonly settings: () => EditorSettings) {}

  lend(borrowing: Borrowing<MessagePort>): void {
    (this.running ?? this.start()).port.postMessage(borrowing, [borrowing.port]);
  }

  send(command: LoginCommand<never>): void {
    this.running?.port.postMessage(command);
  }

  showWaits(): void {
    for (const notice of this.notices.values()) this.open(notice);
  }

  stop(): void {
    this.running?.port.removeAllListeners('message');
    void this.running?.thread.terminate();
    this.running = undefined;
    for (const notice of this.notices.values()) {
      notice.toast?.close();
      endPlugin(notice.wait);
    }
    this.notices.clear();
  }

  private start(): Running {
    const { port1: port, port2 } = new MessageChannel();
    const login: LoginSetup<MessagePort> = { editor: this.settings(), port: port2 };
    const thread = new Worker(join(__dirname, 'login.js'), { workerData: { login }, transferList: [port2] });
    port.on('message', (event: LoginEvent) => this.onEvent(event));
    // Its borrowers report the interruption, and their next question starts another.
    thread.on('error', () => {}).on('exit', () => this.running?.thread === thread && this.stop());
    return (this.running = { thread, port });
  }

  private onEvent(event: LoginEvent): void {
    if (event.type === 'wait') {
      const notice = this.notices.get(event.wait.id) ?? { wait: event.wait };
      notice.wait = event.wait;
      this.notices.set(event.wait.id, notice);
      // A token that is renewed in the background waits in the sidebar and the status bar.
      if (notice.toast) notice.toast.redraw();
      else if (hasUserJustActed()) this.open(notice);
      return;
    }
    this.notices.get(event.id)?.toast?.close();
    this.notices.delete(event.id);
  }

  /** In place of an earlier one, which the user may have put away. */
  private open(notice: Notice): void {
    notice.toast?.close();
    const title = inertMessage(`Watchglass is logging in with ${notice.wait.program}`);
    void vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      (progress, cancel) =>
        new Promise<void>((close) => {
          cancel.onCancellationRequested(() => this.send({ type: 'cancel', id: notice.wait.id }));
          notice.toast = { close, redraw: () => progress.report({ message: withLinks(notice.wait.prompt) }) };
          notice.toast.redraw();
        }),
    );
  }
}

/** A login's address has to be opened. Each link shows where it leads, and none can be a command. */
function withLinks(prompt: string): string {
  return inertMessage(prompt).replace(/https?:\/\/[^\s()[\]<>"']*[\w/=]/g, (url) => {
    // VS Code cuts a message at 1,000 characters.
    return `[${url.length > 100 ? url.replace(/\?.*/, '?…') : url}](${url})`;
  });
}

/** A thread's children outlive it, and a plugin that waits would keep its callback port from the next. */
function endPlugin({ pid }: LoginWait): void {
  try {
    if (pid) process.kill(pid);
  } catch {
    // It has just ended.
  }
}
