import type * as vscode from 'vscode';
import type { Sessions } from '../engine/sessions';
import { onReadOnlyChange } from '../fixes/settings';
import type { DiagnosisPanel } from '../panel/panel';
import { registerChanges } from './changes';
import { registerDebugger } from './debugger';
import { registerForwards } from './forwards';
import { registerShells } from './shells';
import { registerTrace } from './trace';

/** The actions on a pod, a workload or a Service. */
export function register(
  sessions: Sessions,
  { extensionUri, workspaceState }: vscode.ExtensionContext,
  panel: DiagnosisPanel,
): vscode.Disposable[] {
  return [
    ...registerShells(sessions),
    ...registerForwards(sessions),
    ...registerDebugger(sessions, workspaceState),
    ...registerTrace(sessions, extensionUri),
    ...registerChanges(sessions, panel),
    onReadOnlyChange((patterns) => {
      for (const session of sessions.all) session.tell('leavePodsIfReadOnly', patterns);
    }),
  ];
}
