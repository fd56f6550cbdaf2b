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
import type { KeptLogs } from './kept-logs';

/** Opens the tabs of logs, and takes up those that VS Code brings back. */
export class LogOpener {
  private readonly resumed = new Set<string>();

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
    void this.kept.keep(uri, log.options, { source: keptSourceOf(session, source), target });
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
      await this.kept.keep(uri, options);
    });
  }

  resumeVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      const id = document.uri.toString();
      if (this.documents.of(document) || this.resumed.has(id)) continue;
      this.resumed.add(id);
      this.resume(document.uri)
        .catch((error: unknown) => this.sessions.log.warn(`A log could not be resumed: ${messageOf(error)}`))
        .finally(() => this.resumed.delete(id));
    }
  }

  private async resume(uri: vscode.Uri): Promise<void> {
    const { documents } = this;
    const { options, followed } = this.kept.get(uri) ?? {};
    if (!options) return;
    if (!followed) {
      const view = new FileView(uri, options, documents, this.scanner);
      return documents.open(view, () => view.setOptions(options));
    }
    const session = await sessionOf(this.sessions, followed.source);
    if (documents.of({ uri })) return;
    const log = new FollowedLog(uri, options, documents, session, followed.target);
    await documents.open(log, () => log.follow(session));
  }
}
