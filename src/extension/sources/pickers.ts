import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { NamespaceList } from '../../protocol/tree';
import type { ContextChoice } from '../../protocol/worker';
import { askForFileToOpen, createPicker, pickOne } from '../ask';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { inertLabel } from '../plain-text';
import { namespacesMeant } from './namespace-choice';

/** In place of the first, or of the one that asks. The kubeconfig's current context stays as it is. */
export async function chooseContext(sessions: Sessions, session: Session): Promise<boolean> {
  const contexts = await session.contexts();
  if (contexts.length === 0) return offerKubeconfig(sessions);
  const name = await pickContext('Choose Context', contexts, sessions);
  if (name === undefined) return false;
  const holder = sessions.all.find((each) => contextOf(each, contexts) === name);
  if (holder && holder !== session) await sessions.close(holder);
  await session.openCluster({ context: name, namespaces: holder?.choice.namespaces ?? [] });
  return true;
}

export async function addContext(sessions: Sessions): Promise<boolean> {
  const { first } = sessions;
  if (first.isDismissed) return chooseContext(sessions, first);
  const contexts = await first.contexts();
  if (contexts.length === 0) return offerKubeconfig(sessions);
  const rest = contexts.filter(({ name }) => !sessions.all.some((each) => contextOf(each, contexts) === name));
  if (rest.length === 0) throw new Error('The kubeconfig has no other context.');
  const name = await pickContext('Open Another Context', rest, sessions);
  if (name !== undefined) await sessions.add(name);
  return name !== undefined;
}

/** What is open belongs to the last file, so it starts over on the new one's current context. */
export async function chooseKubeconfig(sessions: Sessions): Promise<boolean> {
  const file = await askForFileToOpen({ title: 'Choose Kubeconfig', defaultUri: vscode.Uri.file(homedir()) });
  if (!file) return false;
  if (file.scheme !== 'file') throw new Error('The kubeconfig must be on the machine that Watchglass runs on.');
  for (const session of sessions.all.reverse()) await sessions.close(session);
  await vscode.workspace
    .getConfiguration('watchglass')
    .update('kubeconfig', file.fsPath, vscode.ConfigurationTarget.Global);
  await sessions.first.openCluster({ namespaces: [] });
  return true;
}

async function offerKubeconfig(sessions: Sessions): Promise<boolean> {
  const picked = await pickOne([{ label: 'Choose a kubeconfig file…' }], {
    title: 'No Kubeconfig with a Context Was Found',
    placeHolder: 'Your cluster’s provider or administrator gives you one',
  });
  return picked !== undefined && chooseKubeconfig(sessions);
}

export function contextOf(session: Session, contexts: readonly ContextChoice[]): string | undefined {
  return session.showsRecording ? undefined : (session.choice.context ?? contexts.find(({ current }) => current)?.name);
}

async function pickContext(title: string, contexts: ContextChoice[], sessions: Sessions): Promise<string | undefined> {
  const shown = sessions.all.map((each) => !each.isDismissed && contextOf(each, contexts));
  const picked = await pickOne(
    contexts.map(({ name, namespace, server }) => ({
      name,
      label: inertLabel(name),
      description: inertLabel([shown.includes(name) && 'shown now', namespace, server].filter(Boolean).join(' · ')),
    })),
    { title, placeHolder: 'Your kubeconfig is not changed' },
  );
  return picked?.name;
}

/** Takes typed names too, since many users may not list namespaces. */
export async function chooseNamespaces(session: Session): Promise<void> {
  const picker = await createPicker();
  picker.title = 'Choose Namespaces';
  picker.placeholder = 'Tick namespaces or type a name. Tick none for all.';
  picker.canSelectMany = true;
  picker.busy = true;
  const watched = session.choice.namespaces;
  let known: NamespaceList = { names: [], isComplete: false };

  function offer(ticked: readonly string[]): void {
    const names = new Set([...known.names, ...watched, ...ticked, ...namespacesMeant(picker.value, known)]);
    picker.items = [...names].map((label) => ({
      label,
      description: known.isComplete && !known.names.includes(label) ? 'does not exist' : undefined,
    }));
    picker.selectedItems = picker.items.filter(({ label }) => ticked.includes(label));
  }
  const ticked = (): string[] => picker.selectedItems.map(({ label }) => label);

  offer(watched);
  picker.onDidChangeValue(() => offer(ticked()));
  picker.show();
  void session
    .call('namespaces')
    .catch(() => known)
    .then((list) => {
      known = list;
      picker.busy = false;
      offer(ticked());
    });

  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      // Enter after typing means what was typed, unless a namespace has been ticked since the picker opened.
      const isTyped = picker.value.trim() !== '' && ticked().every((name) => watched.includes(name));
      const namespaces = isTyped ? namespacesMeant(picker.value, known) : ticked();
      if (isTyped && namespaces.length === 0) return;
      resolve(session.openCluster({ context: session.choice.context, namespaces }));
      picker.hide();
    });
    picker.onDidHide(() => {
      picker.dispose();
      resolve();
    });
  });
}
