import type * as vscode from 'vscode';
import type { OwnAction } from '../../core/model/action';
import { askForText, pickOne } from '../ask';
import { pinnedCalls, type CommandArgument, type Located } from '../engine/address';
import { command } from '../engine/commands';
import type { Sessions } from '../engine/sessions';
import { readOnlyPatterns } from '../fixes/settings';
import type { DiagnosisPanel } from '../panel/panel';
import { pickRollout } from '../panel/rollout-picker';
import { inertLabel, inertMessage } from '../plain-text';

/** Restart, Scale and Delete Pod. Each only opens a preview. */
export function registerChanges(sessions: Sessions, panel: DiagnosisPanel): vscode.Disposable[] {
  const previewing = (
    name: OwnAction['type'],
    title: string,
    actionFor: (located: Located) => Promise<OwnAction | undefined>,
  ): vscode.Disposable =>
    command(name, async (argument: CommandArgument) => {
      const located = await pickRollout(sessions, argument, title, name);
      if (!located) return;
      const { session } = located;
      const call = pinnedCalls(session);
      const action = await actionFor(located);
      if (!action) return;
      // A pod's own panel would be left with nothing to show.
      await panel.show({ session, object: (await call('workloadOf', located.object)).ref });
      await call('previewFix', action, readOnlyPatterns());
    });
  return [
    previewing('restart', 'Restart', ({ object }) => Promise.resolve({ type: 'restart', target: object })),
    previewing('scale', 'Scale', askForReplicas),
    previewing('deletePod', 'Delete Pod', pickPod),
  ];
}

async function askForReplicas({ session, object }: Located): Promise<OwnAction | undefined> {
  const { ref, replicas } = await session.call('workloadOf', object);
  const text = await askForText({
    title: 'Scale',
    prompt: `How many replicas of ${inertMessage(ref.name)}?`,
    value: `${replicas ?? ''}`,
    validateInput: (typed) => (/^\d{1,5}$/.test(typed.trim()) ? undefined : 'Give a whole number.'),
  });
  return text ? { type: 'scale', target: ref, replicas: Number(text) } : undefined;
}

async function pickPod({ session, object }: Located): Promise<OwnAction | undefined> {
  if (object.kind === 'Pod') return { type: 'deletePod', target: object };
  const { pods } = await session.call('workloadOf', object);
  if (pods.length === 0) throw new Error(`${object.name} has no pod.`);
  const items = pods.map(({ ref, description }) => ({
    ref,
    label: inertLabel(ref.name),
    description: inertLabel(description),
  }));
  const picked = await pickOne(items, { title: 'Delete Pod' });
  return picked && { type: 'deletePod', target: picked.ref };
}
