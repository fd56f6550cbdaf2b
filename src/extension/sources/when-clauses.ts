import * as vscode from 'vscode';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';

/** package.json hides commands, chooses the welcome and ticks the tour by these. Each holds when it does of every session. */
const CLAUSES: Record<string, (session: Session) => boolean> = {
  'watchglass.recording': ({ showsRecording }) => showsRecording,
  'watchglass.noKubeconfig': ({ showsRecording, summary }) => !showsRecording && summary?.lacksKubeconfig === true,
  'watchglass.live': ({ summary }) => summary?.state === 'live',
  'watchglass.closed': ({ isDismissed }) => isDismissed,
};

export function keepWhenClauses(sessions: Sessions): vscode.Disposable[] {
  const told = new Map<string, boolean>();
  function update(): void {
    for (const [key, holdsOf] of Object.entries(CLAUSES)) {
      const holds = sessions.all.every(holdsOf);
      if (holds !== told.get(key)) void vscode.commands.executeCommand('setContext', key, holds);
      told.set(key, holds);
    }
  }
  return [sessions.onDidChange(update), sessions.onEvent(update)];
}
