import * as vscode from 'vscode';
import { messageOf } from '../../core/model/input-error';
import { CLUSTER } from '../../core/model/ref';
import { locate, sessionIn, type CommandArgument, type Located } from '../engine/address';
import { mention } from '../engine/attention';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import type { DiagnosisPanel } from '../panel/panel';
import { pickRollout } from '../panel/rollout-picker';
import { HelmTerminal } from './helm-terminal';
import { onReadOnlyChange, readOnlyPatterns } from './settings';
import { UndoStore } from './undo-store';

/** No command applies anything: each leads to a preview, and only its button does. */
export function register(
  sessions: Sessions,
  context: vscode.ExtensionContext,
  panel: DiagnosisPanel,
): vscode.Disposable[] {
  const preview = ({ session }: Located, id: string): Promise<void> =>
    session.call('previewFix', { type: 'fix', id }, readOnlyPatterns());
  const undos = new UndoStore(context.secrets);
  const terminals = new WeakMap<Session, HelmTerminal>();
  return [
    sessions.onEvent((event, session) => {
      if (event.type !== 'helm') return;
      if (event.place === 'first') terminals.set(session, new HelmTerminal(session));
      terminals.get(session)?.writeLine(event.line, event.place === 'last');
    }),
    sessions.onEvent(async (event, session) => {
      try {
        if (event.type === 'undo') await undos.set(event.id, event.record);
        if (event.type === 'opening') session.tell('restoreUndos', await undos.all());
      } catch (error) {
        const text = `Undo will not outlast this window, since the secret storage failed: ${messageOf(error)}`;
        if (event.type === 'undo') mention(text);
        else sessions.log.warn(text);
      }
    }),
    onReadOnlyChange((patterns) => {
      panel.followed?.session.tell('recheckFix', patterns);
      panel.redraw();
    }),
    vscode.env.onDidChangeShell(() => panel.redraw()),
    command('fix', async (argument: CommandArgument) => {
      const target = await pickRollout(sessions, argument, 'Fix', 'anything');
      if (!target) return;
      await panel.show(target);
      const [first] = await target.session.call('fixesOf', target.object);
      if (first?.canApply) await preview(target, first.id);
    }),
    command('_previewFix', async (id: string, argument: CommandArgument) => {
      const session = sessionIn(sessions, argument);
      if (!session) return;
      const shown = panel.followed?.session === session ? panel.followed : undefined;
      const target = locate(sessions, argument) ?? shown ?? { session, object: CLUSTER };
      await panel.show(target);
      await preview(target, id);
    }),
  ];
}
