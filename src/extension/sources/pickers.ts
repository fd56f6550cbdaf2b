import * as vscode from 'vscode';
import { isNamespaceName } from '../../core/model/ref';
import type { Session } from '../engine/session';
import { inertLabel } from '../plain-text';

/** The choice is Watchglass's own: the kubeconfig's current context stays as it is. */
export async function chooseContext(session: Session): Promise<boolean> {
  const contexts = await session.contexts();
  const shown = session.showsRecording
    ? undefined
    : (session.choice.context ?? contexts.find(({ current }) => current)?.name);
  const picked = await vscode.window.showQuickPick(
    contexts.map(({ name, namespace, server }) => ({
      name,
      label: inertLabel(name),
      description: inertLabel([name === shown && 'shown now', namespace, server].filter(Boolean).join(' · ')),
    })),
    { title: 'Choose Context', placeHolder: 'Your kubeconfig is not changed' },
  );
  if (picked)
    await session.openCluster({
      context: picked.name,
      namespaces: picked.name === shown ? session.choice.namespaces : [],
    });
  return picked !== undefined;
}

/** Takes typed names too, since many users may not list namespaces. */
export function chooseNamespaces(session: Session): Promise<void> {
  const picker = vscode.window.createQuickPick();
  picker.title = 'Choose Namespaces';
  picker.placeholder = 'Tick namespaces or type a name. Tick none for all.';
  picker.canSelectMany = true;
  picker.busy = true;
  let known = session.choice.namespaces;

  function offer(ticked: readonly string[]): void {
    const typed = isNamespaceName(picker.value) ? [picker.value] : [];
    picker.items = [...new Set([...known, ...ticked, ...typed])].map((label) => ({ label }));
    picker.selectedItems = picker.items.filter(({ label }) => ticked.includes(label));
  }
  const ticked = (): string[] => picker.selectedItems.map(({ label }) => label);

  offer(known);
  picker.onDidChangeValue(() => offer(ticked()));
  picker.show();
  void session
    .call('namespaces')
    .catch(() => known)
    .then((names) => {
      known = names;
      picker.busy = false;
      offer(ticked());
    });

  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      // Typing a name and pressing Enter means that one, not all.
      const namespaces = ticked().length === 0 && isNamespaceName(picker.value) ? [picker.value] : ticked();
      resolve(session.openCluster({ context: session.choice.context, namespaces }));
      picker.hide();
    });
    picker.onDidHide(() => {
      picker.dispose();
      resolve();
    });
  });
}
