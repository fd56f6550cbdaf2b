import type * as vscode from 'vscode';
import { oneLine } from '../../core/util/format';
import type { Summary } from '../../protocol/tree';
import { onMention } from '../engine/attention';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';

const STATES: Record<Summary['state'], string> = {
  loading: 'connecting',
  live: 'connected',
  lost: 'disconnected',
  recorded: 'opened the recording',
};

/** The output channel: each change to a cluster, and when contact was made and lost. */
export function register(sessions: Sessions): vscode.Disposable[] {
  const { log } = sessions;
  const logged = new WeakMap<Session, string>();

  function logContact(session: Session, { label, state, detail }: Summary): void {
    const line = oneLine(`${label}: ${STATES[state]}`);
    if (logged.get(session) === line) return;
    logged.set(session, line);
    if (state === 'lost') log.warn(`${line}. ${oneLine(detail)}`);
    else log.info(line);
  }

  return [
    onMention((text) => log.warn(oneLine(text))),
    sessions.onEvent((event, session) => {
      if (event.type === 'changed') log.info(event.line);
      if (event.type === 'summary') logContact(session, event.summary);
      if (event.type === 'closed' && logged.delete(session)) log.info(oneLine(`${session.label}: closed`));
    }),
    command('showOutput', () => log.show()),
  ];
}
