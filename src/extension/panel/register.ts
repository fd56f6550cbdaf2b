import type * as vscode from 'vscode';
import type { CommandArgument } from '../engine/address';
import { command } from '../engine/commands';
import type { Sessions } from '../engine/sessions';
import type { Placement } from './frame';
import type { DiagnosisPanel } from './panel';
import { pickRollout } from './rollout-picker';

export function register(sessions: Sessions, _: vscode.ExtensionContext, panel: DiagnosisPanel): vscode.Disposable[] {
  sessions.usedWhile((session) => panel.followed?.session === session);
  return [
    sessions.onEvent((event, session) => panel.onEvent(event, session)),
    command('diagnoseRollout', async (argument: CommandArgument, options?: Placement) => {
      const target = await pickRollout(sessions, argument, 'Diagnose Rollout', 'anything');
      if (target)
        await panel.show(target, { viewColumn: options?.viewColumn, preserveFocus: options?.preserveFocus === true });
    }),
    command('whatHappened', async (argument: CommandArgument) => {
      const target = await pickRollout(sessions, argument, 'What Happened?', 'anything');
      if (target) await panel.show(target, undefined, true);
    }),
  ];
}
