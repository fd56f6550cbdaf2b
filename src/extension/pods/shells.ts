import * as vscode from 'vscode';
import type { ShellRequest } from '../../protocol/pods';
import type { CommandArgument } from '../engine/address';
import { command, reportingErrors } from '../engine/commands';
import type { Sessions } from '../engine/sessions';
import { readOnlyPatterns } from '../fixes/settings';
import { agrees, debugImage, pickContainer, type Aim } from './aim';
import { PodTerminal } from './pod-terminal';

/** Open Shell and Debug Container. */
export function registerShells(sessions: Sessions): vscode.Disposable[] {
  const open = new Map<string, { terminal: PodTerminal; aim: Aim }>();
  sessions.usedWhile((session) => [...open.values()].some(({ aim }) => aim.session === session));

  async function start(aim: Aim, mode: ShellRequest['mode']): Promise<void> {
    const { session, call, ...place } = aim;
    const plan = await call('planShell', { ...place, mode, image: debugImage() }, readOnlyPatterns());
    if (plan.consent && !(await agrees(plan.consent, 'Start'))) return session.tell('closeTerminal', plan.id);
    open.set(plan.id, { aim, terminal: new PodTerminal(session, plan, () => open.delete(plan.id)) });
  }

  const opening = (name: string, title: string, mode: ShellRequest['mode']): vscode.Disposable =>
    command(name, async (argument: CommandArgument, options?: { container?: unknown }) => {
      const aim = await pickContainer(sessions, argument, title, options);
      if (aim) await start(aim, mode);
    });

  return [
    opening('openShell', 'Open Shell', 'shell'),
    opening('debugContainer', 'Debug Container', 'debug'),
    sessions.onEvent((event, session) => {
      if (event.type === 'crashed')
        for (const { terminal } of open.values()) if (terminal.session === session) terminal.end('Watchglass stopped.');
      if (event.type !== 'terminal-output' && event.type !== 'terminal-ended') return;
      const { terminal, aim } = open.get(event.id) ?? {};
      terminal?.onEvent(event);
      if (event.type !== 'terminal-ended' || !event.next || !aim) return;
      const { next } = event;
      // The next way in asks before it adds anything.
      void reportingErrors(() => start(aim, next));
    }),
  ];
}
