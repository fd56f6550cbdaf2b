import * as vscode from 'vscode';
import type { AgentCalls, ToolAnswer, ToolCall, ToolReach } from '../../protocol/agent';
import type { Sessions } from '../engine/sessions';
import { WorkerClient } from '../engine/worker-client';
import { readOnlyPatterns } from '../fixes/settings';
import { LoginLink } from '../sources/login-link';

interface Manifest {
  contributes: { languageModelTools: { name: string; displayName: string }[] };
}

/** Gives the editor's coding agents the tools of `watchglass mcp`. */
export function register(sessions: Sessions, context: vscode.ExtensionContext): vscode.Disposable[] {
  // A fork of VS Code may have no chat.
  if (!vscode.lm?.registerTool) return [];
  const { languageModelTools } = (context.extension.packageJSON as Manifest).contributes;
  return languageModelTools.map(({ name, displayName }) =>
    vscode.lm.registerTool(name, {
      prepareInvocation: () => ({ invocationMessage: `${displayName} (read-only)` }),
      invoke: async ({ input }, cancel) => {
        const call = { tool: name.replace('watchglass_', ''), input };
        const file = context.asAbsolutePath('dist/worker.js');
        const { text, isError } = await inOwnThread(file, call, reachOf(sessions), cancel);
        if (isError) throw new Error(text);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    }),
  );
}

/** A long call must not hold up the sidebar, and a cancel must end it. */
async function inOwnThread(
  file: string,
  call: ToolCall,
  reach: ToolReach,
  cancel: vscode.CancellationToken,
): Promise<ToolAnswer> {
  const login = new LoginLink();
  const ignore = (): void => {};
  const worker = new WorkerClient<AgentCalls>(file, ignore, ignore, login.workerOptions({ job: 'agent' }));
  const cancelling = cancel.onCancellationRequested(() => worker.dispose());
  try {
    return await worker.call('callTool', call, reach);
  } finally {
    vscode.Disposable.from(cancelling, worker, login).dispose();
  }
}

function reachOf({ all, first }: Sessions): ToolReach {
  const { workspaceFolders = [], textDocuments, isTrusted } = vscode.workspace;
  const unsaved = textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
  return {
    kubeconfig: first.kubeconfig,
    contexts: all
      .filter(({ showsRecording, isDismissed }) => !showsRecording && !isDismissed)
      .map(({ choice: { context, namespaces } }) => ({
        name: context,
        namespace: namespaces.length === 1 ? namespaces[0] : undefined,
      })),
    recording: first.recording?.file,
    folders: workspaceFolders.flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : [])),
    unsaved: Object.fromEntries(unsaved.map((document) => [document.uri.fsPath, document.getText()])),
    isTrusted,
    readOnly: readOnlyPatterns(),
  };
}
