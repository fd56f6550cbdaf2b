import * as vscode from 'vscode';
import { containerNamedBy, type CommandArgument } from '../engine/address';
import { command } from '../engine/commands';
import type { Session, SessionEvent } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import type { DiagnosisPanel } from '../panel/panel';
import { pickRollout } from '../panel/rollout-picker';
import type { Scanner } from '../text/scanner';
import { registerControls } from './controls';
import { LogDecorations } from './decorations';
import { LogDocuments } from './documents';
import { FileLevels } from './file-levels';
import { FILE_VIEW_SCHEME, FileView } from './file-view';
import { FollowedLog } from './followed-log';
import { KeptLogs } from './kept-logs';
import { LogOpener } from './opener';
import { registerQuickFixes } from './quick-fixes';

/** Show Logs, which follows a container, a pod or a rollout; and the same ways of reading for log files. */
export function register(
  sessions: Sessions,
  { extensionUri, workspaceState }: vscode.ExtensionContext,
  _panel: DiagnosisPanel,
  scanner: Scanner,
): vscode.Disposable[] {
  const decorations = new LogDecorations();
  const documents = new LogDocuments(decorations, extensionUri);
  const fileLevels = new FileLevels(scanner, decorations);
  const kept = new KeptLogs(workspaceState);
  const opener = new LogOpener(sessions, documents, kept, scanner);

  const followedBy = (session: Session): FollowedLog[] =>
    documents.all
      .filter((log) => log instanceof FollowedLog)
      .filter((log) => log.session === session && !log.isStopped);

  function onEvent(event: SessionEvent, session: Session): void {
    for (const log of followedBy(session)) {
      const id = log.uri.toString();
      if (event.type === 'log' && event.id === id) log.accept(event.view);
      if (event.type === 'log-stopped' && event.id === id) log.stop('the connection was replaced');
      if (event.type === 'crashed') log.stop('the cluster reader failed');
      if (event.type === 'closed') log.stop('the context was closed');
    }
  }

  function provideDefinition(document: vscode.TextDocument, { line }: vscode.Position): vscode.Location | undefined {
    const view = documents.of(document);
    const id = view?.shown.lineIds[line];
    return view instanceof FileView && id ? new vscode.Location(view.file, new vscode.Position(id - 1, 0)) : undefined;
  }

  sessions.usedWhile((session) => followedBy(session).length > 0);
  opener.restoreTabs();

  return [
    documents,
    fileLevels,
    decorations,
    sessions.onEvent(onEvent),
    vscode.window.onDidChangeVisibleTextEditors(() => opener.resumeVisible()),
    vscode.window.tabGroups.onDidChangeTabs(() => kept.noteTabs()),
    vscode.languages.registerDefinitionProvider({ scheme: FILE_VIEW_SCHEME }, { provideDefinition }),
    ...registerQuickFixes(documents),
    ...registerControls(documents, opener, kept, fileLevels),
    command(
      'showLogs',
      async (argument: CommandArgument, options?: { container?: unknown; viewColumn?: vscode.ViewColumn }) => {
        const picked = await pickRollout(sessions, argument, 'Show Logs');
        const container = containerNamedBy(argument, options);
        if (picked) await opener.follow(picked.session, { object: picked.object, container }, options?.viewColumn);
      },
    ),
  ];
}
