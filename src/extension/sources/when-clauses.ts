import * as vscode from 'vscode';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { ReadOnlyContexts } from '../fixes/read-only-contexts';

/** package.json hides commands, chooses the welcome and ticks the tour by these. Each holds when it does of every session. */
const CLAUSES: Record<string, (session: Session, readOnly: ReadOnlyContexts) => boolean> = {
  'watchglass.recording': ({ showsRecording }) => showsRecording,
  'watchglass.noKubeconfig': ({ showsRecording, summary }) => !showsRecording && summary?.lacksKubeconfig === true,
  'watchglass.readOnly': (session, readOnly) => session.showsRecording || readOnly.has(session),
  'watchglass.live': ({ summary }) => summary?.state === 'live',
  'watchglass.closed': ({ isDismissed }) => isDismissed,
};

export function keepWhenClauses(sessions: Sessions): vscode.Disposable[] {
  const told = new Map<string, boolean>();
  const readOnly = new ReadOnlyContexts(update);
  function update(): void {
    for (const [key, holdsOf] of Object.entries(CLAUSES)) {
      const holds = sessions.all.every((session) => holdsOf(session, readOnly));
      if (holds !== told.get(key)) void vscode.commands.executeCommand('setContext', key, holds);
      told.set(key, holds);
    }
  }
  return [readOnly, sessions.onDidChange(update), sessions.onEvent(update)];
}
