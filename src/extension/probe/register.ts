import * as vscode from 'vscode';
import { PROBE_SECONDS } from '../../core/model/stream';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import { inertLabel } from '../plain-text';
import { TimingPanel } from './timing-panel';

export function register(session: Session, context: vscode.ExtensionContext): vscode.Disposable[] {
  const panel = new TimingPanel(session, context);

  function probe(durationSeconds: number, compare?: string): Thenable<void> {
    if (session.showsRecording) throw new Error('A recording cannot be probed. Choose a context first.');
    const { context: chosen, namespaces } = session.choice;
    const spec = {
      kubeconfig: session.kubeconfig,
      context: chosen,
      namespace: namespaces[0],
      durationSeconds,
      compare,
    };
    const options = { location: vscode.ProgressLocation.Window, title: 'Probing watch streams', cancellable: true };
    return vscode.window.withProgress(options, (_, cancel) => panel.probe(spec, cancel));
  }

  async function compareRoutes(): Promise<void> {
    const others = (await session.contexts()).filter(({ name, current }) =>
      session.choice.context ? name !== session.choice.context : !current,
    );
    if (others.length === 0)
      throw new Error('Comparing needs a second context, such as one that reaches the API server directly.');
    const picked = await vscode.window.showQuickPick(
      others.map(({ name, server }) => ({ name, label: inertLabel(name), description: inertLabel(server) })),
      { title: 'Compare Routes', placeHolder: 'Another way to the same cluster, to be probed at the same time' },
    );
    if (picked) await probe(PROBE_SECONDS.usual, picked.name);
  }

  return [
    panel,
    session.onEvent((event) => panel.onEvent(event)),
    command('probeStreams', () => probe(PROBE_SECONDS.usual)),
    command('probeStreamsLong', () => probe(PROBE_SECONDS.long)),
    command('compareRoutes', compareRoutes),
    command('showStreamTiming', (route?: unknown) => panel.follow(typeof route === 'string' ? route : undefined)),
  ];
}
