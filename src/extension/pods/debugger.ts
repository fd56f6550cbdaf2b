import * as vscode from 'vscode';
import { DEBUG_PORTS, type Runtime } from '../../core/model/runtime';
import { duration } from '../../core/util/format';
import type { DebugTarget } from '../../protocol/pods';
import { askForText, pickOne } from '../ask';
import type { CommandArgument } from '../engine/address';
import { command } from '../engine/commands';
import type { Sessions } from '../engine/sessions';
import { readOnlyPatterns } from '../fixes/settings';
import { agrees, pickContainer, validatePort, type Aim } from './aim';
import { DEBUGGERS } from './debug-configurations';

const TITLE = 'Attach Debugger';
/** In a debug configuration: the forward that it goes through. */
const FORWARD_KEY = 'watchglassForward';

export function registerDebugger(sessions: Sessions, state: vscode.Memento): vscode.Disposable[] {
  const stops = new Map<unknown, () => void>();

  async function attach({ session, call, pod, container }: Aim): Promise<void> {
    const target = await call('debugTargetOf', pod, container, readOnlyPatterns());
    const listener = target.listener ?? (await askForListener());
    if (!listener) return;
    const { label, extension, flag, rootPrompt, configuration } = DEBUGGERS[listener.runtime];
    if (!vscode.extensions.getExtension(extension))
      throw new Error(`Debugging ${label} needs the extension ${extension}.`);
    const { workspaceFolders = [] } = vscode.workspace;
    if (workspaceFolders.length === 0) throw new Error('Open the folder that has the program’s source first.');
    const folder = workspaceFolders.length === 1 ? workspaceFolders[0] : await vscode.window.showWorkspaceFolderPick();
    if (!folder) return;
    const known = listener.runtime === 'go' ? undefined : target.workingDir;
    const remoteRoot = rootPrompt
      ? (known ?? (await askForRoot(state, `remoteRoot ${folder.name} ${container}`, rootPrompt)))
      : '';
    if (remoteRoot === undefined || !(await mayPause(container, target))) return;

    const forward = await call('startForward', { target: pod, port: listener.port }, readOnlyPatterns());
    const stop = (): void => {
      stops.delete(forward.id);
      if (forward.isNew) session.tell('stopForward', forward.id);
    };
    stops.set(forward.id, stop);
    const own = configuration({ port: forward.localPort, localRoot: folder.uri.fsPath, remoteRoot });
    let hasStarted = false;
    try {
      hasStarted = await vscode.debug.startDebugging(folder, {
        ...own,
        request: 'attach',
        name: pod.name,
        [FORWARD_KEY]: forward.id,
      });
    } finally {
      if (!hasStarted) stop();
    }
    if (!hasStarted)
      throw new Error(
        `The debugger did not attach to port ${listener.port}. The program must be started with ${flag}.`,
      );
  }

  return [
    command('attachDebugger', async (argument: CommandArgument, options?: { container?: unknown }) => {
      const aim = await pickContainer(sessions, argument, TITLE, options);
      if (aim) await attach(aim);
    }),
    vscode.debug.onDidTerminateDebugSession(({ configuration, parentSession }) => {
      if (!parentSession) stops.get(configuration[FORWARD_KEY])?.();
    }),
  ];
}

async function askForListener(): Promise<DebugTarget['listener']> {
  const items = Object.entries(DEBUGGERS).map(([runtime, { label, flag }]) => ({
    runtime: runtime as Runtime,
    label,
    description: flag,
  }));
  const picked = await pickOne(items, {
    title: TITLE,
    placeHolder: 'The pod’s spec opens no debug port. Which debugger does the program listen for?',
  });
  if (!picked) return undefined;
  const { runtime } = picked;
  const port = await askForText({
    title: TITLE,
    prompt: 'Its debug port',
    value: `${DEBUG_PORTS[runtime]}`,
    validateInput: validatePort,
  });
  return port ? { runtime, port: Number(port) } : undefined;
}

async function askForRoot(state: vscode.Memento, key: string, prompt: string): Promise<string | undefined> {
  const root = await askForText({ title: TITLE, prompt, value: state.get(key, '/app') });
  if (root) await state.update(key, root);
  return root;
}

async function mayPause(container: string, { killedAfterSeconds }: DebugTarget): Promise<boolean> {
  if (killedAfterSeconds === undefined) return true;
  const question = `A pause of ${duration(killedAfterSeconds)} can get ${container} killed by its liveness probe.`;
  return agrees(
    { question, lines: ['A process that waits at a breakpoint answers no probe. Logpoints do not pause it.'] },
    'Attach',
  );
}
