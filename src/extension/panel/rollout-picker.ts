import * as vscode from 'vscode';
import { isUnhealthy } from '../../core/model/health';
import type { Ability, RolloutChoice } from '../../protocol/tree';
import { pickOne } from '../ask';
import { locate, sessionIn, switchedError, type CommandArgument, type Located } from '../engine/address';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { healthIcon } from '../health-icon';
import { inertLabel } from '../plain-text';

type Item = vscode.QuickPickItem & { located?: Located };
type Choice = RolloutChoice & { session: Session };

/** What a picker lists: rollouts and lone pods, all that can be diagnosed, or whatever has an ability. */
export type Among = 'rollouts' | 'anything' | Ability;

/** What the argument names. Else it asks, in the argument's context or in all that are open. */
export async function pickRollout(
  sessions: Sessions,
  argument: CommandArgument,
  title: string,
  among: Among = 'rollouts',
): Promise<Located | undefined> {
  const located = locate(sessions, argument);
  if (located) return located;
  const offered = [sessionIn(sessions, argument) ?? sessions.all].flat();
  const ids = offered.map(({ id }) => id);
  const items = choicesIn(offered, among).then((choices) => itemsOf(choices, sessions.all.length > 1));
  const picked = await pickOne(items, {
    title,
    placeHolder: 'Search by name, namespace or cause',
    matchOnDescription: true,
  });
  if (picked?.located && !ids.includes(picked.located.session.id)) throw switchedError();
  return picked?.located;
}

/** A context that cannot be read says so in the sidebar, and does not hide the others. */
async function choicesIn(sessions: readonly Session[], among: Among): Promise<Choice[]> {
  const results = await Promise.allSettled(
    sessions.map(async (session) =>
      (await session.call('rollouts', among !== 'rollouts')).map((each) => ({ ...each, session })),
    ),
  );
  const choices = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  const failure = results.find((result) => result.status === 'rejected');
  if (failure && choices.length === 0) throw failure.reason;
  const fitting = choices.filter(
    ({ abilities }) => among === 'rollouts' || among === 'anything' || abilities.includes(among),
  );
  if (fitting.length === 0)
    throw new Error(
      `There ${among === 'rollouts' ? 'are no rollouts' : 'is nothing that this can act on'} in the namespaces that Watchglass is reading.`,
    );
  return fitting;
}

function itemsOf(choices: readonly Choice[], namesContext: boolean): Item[] {
  const group = (label: string, members: readonly Choice[]): Item[] =>
    members.length === 0
      ? []
      : [{ label, kind: vscode.QuickPickItemKind.Separator }, ...members.map((each) => itemOf(each, namesContext))];
  return [
    ...group(
      'failing',
      choices.filter(({ health }) => health && isUnhealthy(health)),
    ),
    ...group(
      'others',
      choices.filter(({ health }) => health && !isUnhealthy(health)),
    ),
    ...group(
      'wider',
      choices.filter(({ health }) => !health),
    ),
  ];
}

function itemOf({ session, object, health, description }: Choice, namesContext: boolean): Item {
  return {
    located: { session, object },
    label: inertLabel(object.name),
    description: inertLabel(
      [...new Set([namesContext && session.label, object.namespace, object.kind, ...description.split(' · ')])]
        .filter(Boolean)
        .join(' · '),
    ),
    iconPath: health ? healthIcon(health) : new vscode.ThemeIcon('search'),
  };
}
