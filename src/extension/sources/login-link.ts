import { MessageChannel, type MessagePort, type WorkerOptions } from 'node:worker_threads';
import * as vscode from 'vscode';
import type { EditorSettings } from '../../core/model/login';
import type { Borrowing, LoginSetup, SettingsChange } from '../../protocol/login';
import type { ClusterJob, ThreadSetup } from '../../protocol/thread';
import { LoginWorker } from './login-worker';

/** Gives a context's threads what the editor knows about logging in, and a way to the login worker. */
export class LoginLink implements vscode.Disposable {
  /** One for the window: contexts often share a user, and two runs of a plugin would fight. */
  private static readonly worker = new LoginWorker(editorSettings);
  private static links = 0;

  private readonly ports = new Set<MessagePort>();
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('http') && this.sendSettings()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendSettings()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.sendSettings()),
  );

  constructor() {
    LoginLink.links++;
  }

  static showWaits(): void {
    LoginLink.worker.showWaits();
  }

  workerOptions(job: ClusterJob): WorkerOptions {
    const { port1, port2 } = new MessageChannel();
    this.ports.add(port1);
    port1.on('message', (borrowing: Borrowing<MessagePort>) => LoginLink.worker.lend(borrowing));
    port1.on('close', () => this.ports.delete(port1));
    const login: LoginSetup<MessagePort> = { editor: editorSettings(), port: port2 };
    const workerData: ThreadSetup<MessagePort> = { ...job, login };
    return { workerData, transferList: [port2] };
  }

  dispose(): void {
    this.listeners.dispose();
    for (const port of this.ports) port.close();
    if (--LoginLink.links === 0) LoginLink.worker.stop();
  }

  private sendSettings(): void {
    const change: SettingsChange = { type: 'settings', editor: editorSettings() };
    LoginLink.worker.send(change);
    for (const port of this.ports) port.postMessage(change);
  }
}

function editorSettings(): EditorSettings {
  // Never a workspace's value: it would decide where the credentials are sent.
  const own = (key: string): unknown => vscode.workspace.getConfiguration('http').inspect(key)?.globalValue;
  const [proxy, noProxy] = own('proxySupport') === 'off' ? [] : [own('proxy'), own('noProxy')];
  return {
    proxy: typeof proxy === 'string' ? proxy.trim() : undefined,
    noProxy: Array.isArray(noProxy) ? noProxy.map(String) : [],
    folders: (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : [])),
    isTrusted: vscode.workspace.isTrusted,
  };
}
