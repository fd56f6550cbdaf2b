import { basename } from 'node:path';
import * as vscode from 'vscode';
import { askForFileToOpen } from '../ask';
import { addressOf, pickSession, sessionIn, type CommandArgument } from '../engine/address';
import { mention, noteUserAction } from '../engine/attention';
import { command, reportingErrors } from '../engine/commands';
import type { Sessions } from '../engine/sessions';
import { closeUnusedContexts } from './background';
import { DEMO } from './demo';
import { LoginLink } from './login-link';
import { addContext, chooseContext, chooseKubeconfig, chooseNamespaces } from './pickers';
import { keepWhenClauses } from './when-clauses';

const showSidebar = (): Thenable<void> => vscode.commands.executeCommand('watchglass.cluster.focus');

export function register(sessions: Sessions, context: vscode.ExtensionContext): vscode.Disposable[] {
  async function openRecording(file: string, label: string): Promise<void> {
    const session = sessions.first;
    await session.openRecording(file, label);
    await showSidebar();
    const target = await session.call('savedTarget');
    if (target)
      await vscode.commands.executeCommand('watchglass.diagnoseRollout', addressOf(session, target), {
        preserveFocus: true,
      });
  }
  const openDemo = (): Promise<void> => openRecording(context.asAbsolutePath(DEMO.file), DEMO.label);

  // `npm start` and `npm run lab` set this, to open straight on the sidebar.
  const opening = process.env.WATCHGLASS_OPEN;
  if (opening) void reportingErrors(opening === 'demo' ? openDemo : showSidebar);

  return [
    closeUnusedContexts(sessions),
    command('chooseContext', async (argument: CommandArgument) => {
      if (await chooseContext(sessions, sessionIn(sessions, argument) ?? sessions.first)) await showSidebar();
    }),
    command('chooseKubeconfig', async () => (await chooseKubeconfig(sessions)) && showSidebar()),
    command('addContext', async () => (await addContext(sessions)) && showSidebar()),
    command('closeContext', async (argument: CommandArgument) => {
      const session = await pickSession(sessions, argument, 'Close Context', sessions.all);
      if (session) await sessions.close(session);
    }),
    command('chooseNamespaces', async (argument: CommandArgument) => {
      const session = await pickSession(sessions, argument, 'Choose Namespaces');
      if (session) await chooseNamespaces(session);
    }),
    command('reconnect', (argument: CommandArgument) =>
      Promise.all([sessionIn(sessions, argument) ?? sessions.all].flat().map((session) => session.reopen())),
    ),
    command('openDemo', openDemo),
    command('openRecording', async (given?: unknown) => {
      const filters = { 'Recording or dump': ['json', 'gz', 'tgz', 'tar', 'zip'] };
      const file = given instanceof vscode.Uri ? given : await askForFileToOpen({ filters });
      if (file) await openRecording(file.fsPath, basename(file.fsPath));
    }),
    // Only on macOS can one dialog take a file or a folder.
    command('openDumpFolder', async () => {
      const folder = await askForFileToOpen({ canSelectFiles: false, canSelectFolders: true });
      if (folder) await openRecording(folder.fsPath, basename(folder.fsPath));
    }),
    command('_showLogin', () => LoginLink.showWaits()),
    ...keepWhenClauses(sessions),
    sessions.onEvent((event) => {
      if (event.type !== 'kubeconfig') return;
      // `kubectl config use-context` in this window's terminal is the user's doing, and may need a login.
      if (event.hasMoved && vscode.window.state.focused) noteUserAction();
      mention(event.text);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(noteUserAction),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('watchglass.kubeconfig'))
        for (const session of sessions.all) void reportingErrors(() => session.reopenIfWatching());
    }),
  ];
}
