import * as vscode from 'vscode';
import { PROBE_SECONDS } from '../../core/model/stream';
import { pickOne } from '../ask';
import { pickSession, type CommandArgument } from '../engine/address';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { inertLabel } from '../plain-text';
import { contextOf } from '../sources/pickers';
import type { Placement } from '../panel/frame';
import { TimingPanel } from './timing-panel';

export function register(sessions: Sessions, context: vscode.ExtensionContext): vscode.Disposable[] {
  const panel = new TimingPanel(context);
  sessions.usedWhile((session) => panel.session === session);

  function probe(session: Session, durationSeconds: number, compare?: string): Thenable<void> {
    if (session.showsRecording) throw new Error('A recording cannot be probed. Choose a context first.');
    const { context: chosen, namespaces } = session.choice;
    const spec = {
      kubeconfig: session.kubeconfig,
      context: chosen,
      namespace: namespaces[0],
      otherNamespaces: namespaces.slice(1),
      durationSeconds,
      compare,
    };
    const options = { location: vscode.ProgressLocation.Window, title: 'Probing watch streams', cancellable: true };
    return vscode.window.withProgress(options, (_, cancel) => panel.probe(session, spec, cancel));
  }

  async function compareRoutes(session: Session): Promise<void> {
    const contexts = await session.contexts();
    const others = contexts.filter(({ name }) => name !== contextOf(session, contexts));
    if (others.length === 0)
      throw new Error('Comparing needs a second context, such as one that reaches the API server directly.');
    const picked = await pickOne(
      others.map(({ name, server }) => ({ name, label: inertLabel(name), description: inertLabel(server) })),
      { title: 'Compare Routes', placeHolder: 'Another way to the same cluster, to be probed at the same time' },
    );
    if (picked) await probe(session, PROBE_SECONDS.usual, picked.name);
  }

  function inContext(name: string, title: string, run: (session: Session) => Thenable<void>): vscode.Disposable {
    return command(name, async (argument: CommandArgument) => {
      const session = await pickSession(sessions, argument, title);
      if (session) await run(session);
    });
  }

  return [
    panel,
    panel.restoreAfterReload(sessions),
    sessions.onEvent((event, session) => panel.onEvent(event, session)),
    inContext('probeStreams', 'Probe Watch Streams', (session) => probe(session, PROBE_SECONDS.usual)),
    inContext('probeStreamsLong', 'Probe Watch Streams', (session) => probe(session, PROBE_SECONDS.long)),
    inContext('compareRoutes', 'Compare Routes', compareRoutes),
    command(
      'showStreamTiming',
      async (first?: string | CommandArgument, second?: CommandArgument, placement?: Placement) => {
        const [route, argument] = typeof first === 'string' ? [first, second] : [undefined, first];
        const session = await pickSession(sessions, argument, 'Show Stream Timing', sessions.all);
        if (session) await panel.show(session, route, placement?.viewColumn);
      },
    ),
  ];
}
