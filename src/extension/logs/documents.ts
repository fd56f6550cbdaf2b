import * as vscode from 'vscode';
import { MARKER } from '../../protocol/logs';
import { TAB_MOVE_MS, tabUris } from '../text/texts';
import type { LogDecorations } from './decorations';
import { FILE_VIEW_SCHEME } from './file-view';
import { LOG_SCHEME } from './followed-log';
import type { LogDocument, LogHost } from './log-document';
import { hoverIn, LogMarks } from './log-marks';

export const LOG_SELECTOR = [{ scheme: LOG_SCHEME }, { scheme: FILE_VIEW_SCHEME }];
const NOT_FOLLOWED = `${MARKER}Following stopped. Run Watchglass: Show Logs to start again.`;

/** The log tabs that are open. It gives VS Code their text, and lets go of those that are closed. */
export class LogDocuments implements LogHost, vscode.Disposable {
  private readonly logs = new Map<string, LogDocument>();
  private readonly opening = new Set<LogDocument>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly drawn = new vscode.EventEmitter<void>();
  readonly onDidDraw = this.drawn.event;
  private readonly marks: LogMarks;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly decorations: LogDecorations,
    extensionUri: vscode.Uri,
  ) {
    const { window, workspace, languages } = vscode;
    const onClosed = ({ closed }: { closed: readonly unknown[] }): void => {
      if (closed.length > 0 && this.logs.size > 0) setTimeout(() => this.closeUnseen(), TAB_MOVE_MS);
    };
    const settleVisible = (): void => {
      for (const { document } of window.visibleTextEditors) this.of(document)?.settle();
    };
    this.marks = new LogMarks(extensionUri);
    this.listeners = [
      this.changed,
      this.drawn,
      this.marks,
      ...LOG_SELECTOR.map(({ scheme }) =>
        workspace.registerTextDocumentContentProvider(scheme, {
          onDidChange: this.changed.event,
          provideTextDocumentContent: (uri) => this.of({ uri })?.offered.text ?? NOT_FOLLOWED,
        }),
      ),
      languages.registerHoverProvider(LOG_SELECTOR, { provideHover: (document, at) => hoverIn(this.of(document), at) }),
      workspace.onDidChangeTextDocument(({ document }) => this.of(document)?.settle()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('watchglass') && settleVisible()),
      window.onDidChangeVisibleTextEditors(settleVisible),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
        const log = this.of(textEditor.document);
        log?.scrolling.onScroll(textEditor);
        if (log?.document) decorations.drawNearby(textEditor, log.shown);
        log?.offerIfFree();
      }),
      window.onDidChangeTextEditorSelection((event) => this.of(event.textEditor.document)?.scrolling.onSelect(event)),
      window.tabGroups.onDidChangeTabs(onClosed),
      window.tabGroups.onDidChangeTabGroups(onClosed),
    ];
  }

  get all(): LogDocument[] {
    return [...this.logs.values()];
  }

  of({ uri }: { uri: vscode.Uri }): LogDocument | undefined {
    return this.logs.get(uri.toString());
  }

  /** Keeps it while `start` runs, and then for as long as it has a tab. */
  async open(log: LogDocument, start: () => Promise<void>): Promise<void> {
    this.logs.set(log.uri.toString(), log);
    this.opening.add(log);
    try {
      // VS Code may still hold the text of a tab that was closed.
      this.onChange(log.uri);
      await start();
    } finally {
      this.opening.delete(log);
      this.closeUnseen();
    }
  }

  onChange(uri: vscode.Uri): void {
    this.changed.fire(uri);
  }

  draw(log: LogDocument, editors: readonly vscode.TextEditor[]): void {
    for (const editor of editors) this.decorations.draw(editor, log.shown);
    this.marks.draw(log.uri, log);
    this.drawn.fire();
  }

  dispose(): void {
    for (const each of [...this.listeners, ...this.all]) each.dispose();
  }

  /** VS Code closes a document minutes after its last tab. */
  private closeUnseen(): void {
    const seen = tabUris();
    for (const [id, log] of this.logs) {
      if (seen.has(id) || this.opening.has(log)) continue;
      this.logs.delete(id);
      this.marks.draw(log.uri, undefined);
      log.dispose();
    }
  }
}
