import * as vscode from 'vscode';
import { clipped } from '../../core/util/format';
import type { Summary } from '../../protocol/tree';
import { addressOf } from '../engine/address';
import { onMention } from '../engine/attention';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { inertLabel } from '../plain-text';

const MENTION_MS = 15_000;

/** An item for each context that is being read. */
export function register(sessions: Sessions): vscode.Disposable[] {
  const items = new Map<Session, vscode.StatusBarItem>();

  function itemOf(session: Session): vscode.StatusBarItem {
    // VS Code remembers by id which items the user has hidden.
    const id = session.slot === 1 ? 'watchglass.status' : `watchglass.status.${session.slot}`;
    const item = items.get(session) ?? vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left);
    items.set(session, item);
    return item;
  }

  return [
    { dispose: () => items.forEach((item) => item.dispose()) },
    onMention((text) => vscode.window.setStatusBarMessage(`$(info) ${inertLabel(clipped(text, 110))}`, MENTION_MS)),
    sessions.onEvent((event, session) => {
      if (event.type === 'summary') draw(itemOf(session), event.summary, session);
      if (event.type !== 'closed') return;
      items.get(session)?.dispose();
      items.delete(session);
    }),
  ];
}

function draw(item: vscode.StatusBarItem, summary: Summary, session: Session): void {
  const { label, detail } = summary;
  const [icon, words] = statusOf(summary);
  item.name = 'Watchglass';
  item.text = `$(${icon}) ${inertLabel(clipped(label, 30))}: ${inertLabel(words)}`;
  item.tooltip = [`Watchglass · ${label}`, detail].filter(Boolean).join('\n');
  item.accessibilityInformation = { label: `Watchglass, ${label}: ${words}` };
  item.command = clickOn(summary, session);
  const background = backgroundOf(summary);
  item.backgroundColor = background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
  // Someone without a cluster needs no standing warning.
  if (summary.lacksKubeconfig) item.hide();
  else item.show();
}

function clickOn({ state, failing, awaitsLogin }: Summary, session: Session): vscode.Command | string {
  if (awaitsLogin) return 'watchglass._showLogin';
  return failing > 0 && state !== 'lost'
    ? { title: 'Diagnose', command: 'watchglass.diagnoseRollout', arguments: [addressOf(session)] }
    : 'watchglass.cluster.focus';
}

function backgroundOf({
  state,
  failing,
  blind,
  namespaceFault,
  streamFault,
}: Summary): 'warning' | 'error' | undefined {
  if (state === 'lost' || blind) return 'warning';
  if (state !== 'live') return undefined;
  return failing > 0 ? 'error' : namespaceFault || streamFault ? 'warning' : undefined;
}

function statusOf(summary: Summary): [icon: string, words: string] {
  const { state, failing, blind, isPartial, awaitsLogin, namespaceFault, streamFault } = summary;
  if (awaitsLogin) return ['key', 'waiting for login'];
  if (state === 'loading') return ['loading~spin', 'loading'];
  if (state === 'lost') return ['debug-disconnect', 'disconnected'];
  if (failing > 0) return [state === 'recorded' ? 'history' : 'error', `${failing} failing`];
  if (blind) return ['question', 'cannot read'];
  if (namespaceFault) return ['question', namespaceFault];
  if (streamFault) return ['warning', streamFault];
  if (isPartial) return ['question', 'no problems in what can be read'];
  return [state === 'recorded' ? 'history' : 'pass', 'no problems'];
}
