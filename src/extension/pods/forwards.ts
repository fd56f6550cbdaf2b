import * as vscode from 'vscode';
import { sameRef } from '../../core/model/ref';
import { oneLine } from '../../core/util/format';
import type { ForwardRequest, ForwardView } from '../../protocol/pods';
import { askForText, pickOne } from '../ask';
import { pinnedCalls, type CommandArgument, type Located } from '../engine/address';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { readOnlyPatterns } from '../fixes/settings';
import { pickRollout } from '../panel/rollout-picker';
import { inertLabel, inertMessage } from '../plain-text';
import { validatePort } from './aim';

const TITLE = 'Forward Port';

interface Listed {
  session: Session;
  forward: ForwardView;
}

/** Forward Port, and the view that lists the forwards. */
export function registerForwards(sessions: Sessions): vscode.Disposable[] {
  const bySession = new Map<Session, ForwardView[]>();
  const changes = new vscode.EventEmitter<void>();
  const all = (): Listed[] =>
    [...bySession].flatMap(([session, forwards]) => forwards.map((forward) => ({ session, forward })));
  sessions.usedWhile((session) => !!bySession.get(session)?.length);

  function show(session: Session, forwards: ForwardView[]): void {
    if (forwards.length > 0) bySession.set(session, forwards);
    else bySession.delete(session);
    changes.fire();
    void vscode.commands.executeCommand('setContext', 'watchglass.forwarding', bySession.size > 0);
  }

  const onForward = (name: string, title: string, run: (listed: Listed) => unknown): vscode.Disposable =>
    command(name, async (given?: Listed) => {
      const items = all().map((each) => ({
        ...each,
        label: labelOf(each.forward),
        description: inertLabel(targetOf(each)),
      }));
      const listed = given?.forward ? given : items.length === 1 ? items[0] : await pickOne(items, { title });
      if (listed) await run(listed);
    });

  return [
    changes,
    vscode.window.registerTreeDataProvider<Listed>('watchglass.forwards', {
      onDidChangeTreeData: changes.event,
      getChildren: (parent) => (parent ? [] : all()),
      getTreeItem: itemOf,
    }),
    sessions.onEvent((event, session) => {
      if (event.type === 'forwards') show(session, event.forwards);
      if (event.type === 'crashed' && bySession.has(session)) show(session, []);
    }),
    command('forwardPort', async (argument: CommandArgument, options?: Partial<Omit<ForwardRequest, 'target'>>) => {
      const located = await pickRollout(sessions, argument, TITLE, 'forward');
      if (!located) return;
      const { session, object: target } = located;
      const call = pinnedCalls(session);
      const request = options?.port
        ? { target, port: options.port, localPort: options.localPort }
        : await pickPort(located);
      if (!request) return;
      const listed = { session, forward: await call('startForward', request, readOnlyPatterns()) };
      // In a remote window, this also carries the port on to the user's own machine.
      await addressOf(listed.forward);
      const text = inertMessage(`Forwarding ${labelOf(listed.forward)} to ${request.target.name}:${request.port}.`);
      void vscode.window
        .showInformationMessage(text, 'Open in Browser')
        .then((chosen) => chosen && openInBrowser(listed));
    }),
    onForward('openForward', 'Open in Browser', openInBrowser),
    onForward('copyForward', 'Copy Address', async ({ forward }) =>
      vscode.env.clipboard.writeText((await addressOf(forward)).toString(true)),
    ),
    onForward('stopForward', 'Stop Forwarding', ({ session, forward }) => session.tell('stopForward', forward.id)),
  ];
}

async function pickPort({ session, object }: Located): Promise<ForwardRequest | undefined> {
  const ports = await session.call('portsOf', object);
  const items = ports.map(({ target, port, name }) => ({
    label: `${port}`,
    description: inertLabel([name, !sameRef(target, object) && `Service ${target.name}`].filter(Boolean).join(' · ')),
    request: { target, port },
  }));
  const other = { label: 'Another port…', request: undefined };
  const picked =
    items.length > 0
      ? await pickOne([...items, other], { title: TITLE, placeHolder: `Which port of ${object.name}?` })
      : other;
  if (picked !== other) return picked?.request;
  const text = await askForText({
    title: TITLE,
    prompt: `A port of ${inertMessage(object.name)}, or LOCAL:REMOTE`,
    validateInput: (typed) => typed.split(/:(.*)/, 2).map(validatePort).find(Boolean),
  });
  const [port, localPort] = text?.split(':').map(Number).reverse() ?? [];
  return port ? { target: object, port, localPort } : undefined;
}

function itemOf(listed: Listed): vscode.TreeItem {
  const { id, pod, trouble } = listed.forward;
  const item = new vscode.TreeItem(labelOf(listed.forward));
  item.id = id;
  item.description = oneLine(trouble ?? targetOf(listed));
  item.tooltip = [targetOf(listed), pod && `Through pod ${pod}`, trouble]
    .flatMap((line) => (line ? oneLine(line) : []))
    .join('\n');
  item.iconPath = new vscode.ThemeIcon(
    trouble ? 'warning' : 'plug',
    trouble ? new vscode.ThemeColor('problemsWarningIcon.foreground') : undefined,
  );
  item.accessibilityInformation = { label: `${labelOf(listed.forward)}, ${item.description}` };
  return item;
}

function labelOf({ localPort }: ForwardView): string {
  return `127.0.0.1:${localPort}`;
}

function targetOf({ session, forward: { target, port } }: Listed): string {
  return `${target.name}:${port} · ${target.kind} in ${target.namespace} · ${session.label}`;
}

function localUri(forward: ForwardView): vscode.Uri {
  return vscode.Uri.parse(`http${forward.port % 1000 === 443 ? 's' : ''}://${labelOf(forward)}`);
}

function addressOf(forward: ForwardView): Thenable<vscode.Uri> {
  return vscode.env.asExternalUri(localUri(forward));
}

function openInBrowser({ forward }: Listed): Thenable<boolean> {
  return vscode.env.openExternal(localUri(forward));
}
