import * as vscode from 'vscode';
import { counted } from '../../core/util/format';
import { pickSession, pinnedCalls } from '../engine/address';
import { command } from '../engine/commands';
import type { Sessions } from '../engine/sessions';
import { readOnlyPatterns } from '../fixes/settings';
import { inertMessage } from '../plain-text';
import { CheckProblems } from './problems';

const TITLE = 'Check Against Cluster';

/** Nothing is sent on opening, typing or saving: only by this command. */
export function register(sessions: Sessions): vscode.Disposable[] {
  const problems = new CheckProblems();
  let report: vscode.OutputChannel | undefined;
  let runs = 0;

  async function check(clicked?: unknown, selected?: unknown): Promise<void> {
    const given = [selected, clicked].map((each) => [each].flat().filter((item) => item instanceof vscode.Uri));
    const uris = given.find((each) => each.length > 0) ?? [vscode.window.activeTextEditor?.document.uri ?? []].flat();
    if (uris.length === 0 || !uris.every(isOwnFile))
      throw new Error('Open a manifest, or choose a file or a folder in the Explorer, to check it.');
    const session = await pickSession(sessions, undefined, TITLE);
    if (!session) return;
    const run = ++runs;
    const open = vscode.workspace.textDocuments.filter(({ uri }) => isOwnFile(uri));
    const versions = new Map(open.map((document) => [document, document.version]));
    const unsaved = Object.fromEntries(
      open.filter((each) => each.isDirty || each.isUntitled).map((each) => [each.uri.fsPath, each.getText()]),
    );
    const request = { paths: uris.map(({ fsPath }) => fsPath), unsaved, isTrusted: vscode.workspace.isTrusted };
    problems.clear();
    const view = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Checking against the cluster' },
      () => pinnedCalls(session)('check', request, readOnlyPatterns()),
    );
    if (run !== runs) return;
    problems.show(view.findings, (file) => {
      const document = open.find(({ uri }) => uri.fsPath === file);
      // Its lines have moved meanwhile.
      if (document && document.version !== versions.get(document)) return undefined;
      return document?.uri ?? vscode.Uri.file(file);
    });
    report ??= vscode.window.createOutputChannel('Watchglass Check');
    report.replace(`${view.text}\n`);
    const gaps = view.gaps.length > 0 ? ` The report names ${counted(view.gaps.length, 'gap')}.` : '';
    const message = inertMessage(view.verdict + gaps);
    const answer =
      view.findings.length > 0
        ? vscode.window.showWarningMessage(message, 'Show Problems', 'Show Report')
        : vscode.window.showInformationMessage(message, 'Show Report');
    void answer.then((choice) => {
      if (choice === 'Show Report') report?.show();
      else if (choice) void vscode.commands.executeCommand('workbench.actions.view.problems');
    });
  }

  return [
    problems,
    command('check', check),
    // They were about another cluster.
    sessions.onEvent(({ type }) => type === 'switched' && problems.clear()),
    { dispose: () => report?.dispose() },
  ];
}

function isOwnFile({ scheme }: vscode.Uri): boolean {
  return scheme === 'file' || scheme === 'untitled';
}
