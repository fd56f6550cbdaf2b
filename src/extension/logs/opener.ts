import * as vscode from 'vscode';
import { messageOf } from '../../core/model/input-error';
import { DEFAULT_LOG_OPTIONS, type LogOptions, type LogTarget } from '../../protocol/logs';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { keptSourceOf, sessionOf } from '../panel/kept-source';
import type { Scanner } from '../text/scanner';
import type { LogDocuments } from './documents';
import { FileView, fileViewUri } from './file-view';
import { FollowedLog, followedUri } from './followed-log';
import type { KeptLog, KeptLogs } from './kept-logs';

/** Opens the tabs of logs, and takes up those that VS Code brings back. */
export class LogOpener {
  private readonly resuming = new Set<string>();

  constructor(
    private readonly sessions: Sessions,
    private readonly documents: LogDocuments,
    private readonly kept: KeptLogs,
    private readonly scanner: Scanner,
  ) {}

  async follow(session: Session, target: LogTarget, viewColumn?: vscode.ViewColumn): Promise<void> {
    const source = await session.call('sourceName');
    const uri = followedUri(source, target);
    const open = this.documents.of({ uri });
    const log =
      open instanceof FollowedLog ? open : new FollowedLog(uri, DEFAULT_LOG_OPTIONS, this.documents, session, target);
    this.kept.keep(uri, log.options, { source: keptSourceOf(session, source), target });
    await this.documents.open(log, async () => {
      await vscode.window.showTextDocument(uri, { preview: false, viewColumn });
      await log.follow(session);
    });
  }

  /** It is shown only if `prepare` gives it options. */
  async viewFile(file: vscode.Uri, prepare: (view: FileView) => Promise<LogOptions | undefined>): Promise<void> {
    const uri = fileViewUri(file);
    const open = this.documents.of({ uri });
    const view = open instanceof FileView ? open : new FileView(uri, DEFAULT_LOG_OPTIONS, this.documents, this.scanner);
    const options = await prepare(view);
    if (!options) return;
    await this.documents.open(view, async () => {
      await view.setOptions(options);
      await vscode.window.showTextDocument(uri, { preview: false });
      this.kept.keep(uri, options);
    });
  }

  /** VS Code forgets a virtual document's tab at a reload. */
  restoreTabs(): void {
    for (const [id, { tab }] of this.kept.all) {
      const uri = vscode.Uri.parse(id);
      const placing = { viewColumn: tab?.viewColumn, background: !tab?.isActive, preserveFocus: true, preview: false };
      if (tab) this.resume(uri, () => vscode.commands.executeCommand('vscode.open', uri, placing));
    }
  }

  /** As after Reopen Closed Editor, or a click in the Problems view. */
  resumeVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors) this.resume(document.uri);
  }

  private resume(uri: vscode.Uri, show?: () => Thenable<unknown>): void {
    const id = uri.toString();
    const kept = this.kept.all.get(id);
    if (!kept || this.documents.of({ uri }) || this.resuming.has(id)) return;
    this.resuming.add(id);
    this.reopen(uri, kept, show)
      .catch((error: unknown) => this.sessions.log.warn(`A log could not be resumed: ${messageOf(error)}`))
      .finally(() => this.resuming.delete(id));
  }

  private async reopen(uri: vscode.Uri, { options, followed }: KeptLog, show?: () => Thenable<unknown>): Promise<void> {
    const { documents } = this;
    const session = followed && (await sessionOf(this.sessions, followed.source));
    if (documents.of({ uri })) return;
    const log = session
      ? new FollowedLog(uri, options, documents, session, followed.target)
      : new FileView(uri, options, documents, this.scanner);
    await documents.open(log, async () => {
      await (log instanceof FollowedLog ? log.follow(log.session) : log.setOptions(options));
      await show?.();
    });
  }
}
