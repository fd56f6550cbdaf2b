// Runs inside the extension host.
import assert from 'node:assert/strict';
import * as vscode from 'vscode';

/** Other tools and keybindings call these, so none may be renamed. */
const PUBLIC_COMMANDS =
  `chooseContext chooseNamespaces clearFilter copyName diagnoseRollout filter openDemo openRecording
  openYaml reconnect showAll showProblemsOnly probeStreams probeStreamsLong compareRoutes showStreamTiming
  showLogs explain explainClipboard copyAsMarkdown saveRecording fix addContext closeContext
  whatHappened filterLog groupRepeats ungroupRepeats pauseLog resumeLog logHistory nextLogError previousLogError
  toggleLogTimes toggleRawJson toggleLogMasking saveLog openShell debugContainer forwardPort attachDebugger trace traceFrom
  restart scale deletePod openForward copyForward stopForward check`.split(/\s+/);

export async function run(): Promise<void> {
  const extension = vscode.extensions.getExtension('watchglass.watchglass')!;
  await extension.activate();
  const registered = await vscode.commands.getCommands();
  const declared = extension.packageJSON.contributes.commands.map(({ command }: any) => command);
  for (const id of [...declared, ...PUBLIC_COMMANDS.map((name) => `watchglass.${name}`)]) {
    assert.ok(registered.includes(id) && declared.includes(id), `${id} is declared and registered`);
  }

  // Only a worker thread gets its client certificate past the host's proxy layer.
  await vscode.commands.executeCommand('watchglass.openYaml', { kind: 'Namespace', name: 'kube-system' });
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'watchglass');
  assert.equal(document?.languageId, 'yaml');
  assert.match(document.getText(), /kind: Namespace[^]*name: kube-system/);
}
