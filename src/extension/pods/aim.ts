// What a command in a pod is aimed at, and the user's yes to it.
import * as vscode from 'vscode';
import { DEBUG_IMAGE } from '../../core/model/runtime';
import { oneLine } from '../../core/util/format';
import type { Consent, ContainerChoice } from '../../protocol/pods';
import { pickOne } from '../ask';
import { containerNamedBy, pinnedCalls, type CommandArgument } from '../engine/address';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { pickRollout } from '../panel/rollout-picker';
import { inertLabel } from '../plain-text';

export interface Aim extends Omit<ContainerChoice, 'description'> {
  session: Session;
  call: Session['call'];
}

/** The failing container, without a question. Else it asks, if there are several. */
export async function pickContainer(
  sessions: Sessions,
  argument: CommandArgument,
  title: string,
  options?: { container?: unknown },
): Promise<Aim | undefined> {
  const located = await pickRollout(sessions, argument, title, 'enter');
  if (!located) return undefined;
  const { session, object } = located;
  const call = pinnedCalls(session);
  const choices = await call('containersOf', object, containerNamedBy(argument, options));
  const items = choices.map((choice) => ({
    ...choice,
    label: inertLabel(choice.container),
    description: inertLabel(choice.description),
  }));
  const picked =
    items.length === 1
      ? items[0]
      : await pickOne(items, { title, placeHolder: `Which container of ${items[0]?.pod.name}?` });
  return picked && { session, call, pod: picked.pod, container: picked.container };
}

export async function agrees({ question, lines }: Consent, button: string): Promise<boolean> {
  const detail = lines.map(oneLine).join('\n\n');
  return (await vscode.window.showWarningMessage(oneLine(question), { modal: true, detail }, button)) === button;
}

export function debugImage(): string {
  return vscode.workspace.getConfiguration('watchglass').get<string>('debugImage')?.trim() || DEBUG_IMAGE;
}

export function validatePort(text: string): string | undefined {
  return /^\d{1,5}$/.test(text.trim()) && Number(text) > 0 && Number(text) < 65_536
    ? undefined
    : 'A port is a number from 1 to 65535.';
}
