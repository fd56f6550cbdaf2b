import * as vscode from 'vscode';
import { messageOf } from '../../core/model/input-error';
import type { ObjectRef } from '../../core/model/ref';
import type { TraceRequest } from '../../protocol/pods';
import { askForText } from '../ask';
import { addressOf, locate, pickSession, pinnedCalls, type CommandArgument } from '../engine/address';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { readOnlyPatterns } from '../fixes/settings';
import { Frame } from '../panel/frame';
import { pickRollout, type Among } from '../panel/rollout-picker';
import { agrees, debugImage } from './aim';

const TITLE = 'Trace a Request';

type Order = Pick<TraceRequest, 'target' | 'from'> & { session: Session; call: Session['call'] };

/** Trace a Request, and its panel. */
export function registerTrace(sessions: Sessions, extensionUri: vscode.Uri): vscode.Disposable[] {
  let last: Order | undefined;
  const frame = new Frame('watchglass.trace', extensionUri, {
    onMessage: async (message) => {
      const order = last;
      if (message.type !== 'traceAgain' || !order) return;
      const from = message.asksFrom ? await pickObject(order.session, 'Trace from', 'run') : order.from;
      if (from || !message.asksFrom) await trace({ ...order, from });
    },
    onClose: () => (last = undefined),
    shown: () => undefined,
    session: () => last?.session,
    kept: () => undefined,
  });

  async function pickObject(session: Session, title: string, among: Among): Promise<ObjectRef | undefined> {
    return (await pickRollout(sessions, addressOf(session), title, among))?.object;
  }

  async function trace(order: Order): Promise<void> {
    const { session, call, ...request } = order;
    const { id, consent } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Laying out the way' },
      () => call('planTrace', { ...request, image: debugImage() }, readOnlyPatterns()),
    );
    if (consent && !(await agrees(consent, 'Run'))) return;
    // A URL may hold a password.
    frame.open(typeof request.target === 'string' ? 'Trace' : `Trace: ${request.target.name}`);
    last = order;
    frame.draw({ type: 'notice', text: 'Testing each hop…' });
    const content = await session.call('runTrace', id, readOnlyPatterns()).then(
      (view) => ({ type: 'trace' as const, view }),
      (error: unknown) => ({ type: 'notice' as const, text: messageOf(error) }),
    );
    if (last === order) frame.draw(content);
  }

  /** Undefined if the user gives up. */
  async function askForTarget(session: Session): Promise<TraceRequest['target'] | undefined> {
    const url = await askForText({
      title: TITLE,
      prompt: 'A URL, such as https://shop.example.com/cart or web:8080. Leave it empty to choose from a list',
    });
    return url?.trim() === '' ? pickObject(session, TITLE, 'trace') : url;
  }

  return [
    frame,
    frame.restoreWith(() => Promise.resolve()),
    sessions.onEvent(
      ({ type }, session) => session === last?.session && (type === 'switched' || type === 'closed') && frame.dispose(),
    ),
    command('trace', async (argument: CommandArgument, options?: { url?: unknown }) => {
      const located = locate(sessions, argument);
      const session = located?.session ?? (await pickSession(sessions, argument, TITLE));
      if (!session) return;
      const call = pinnedCalls(session);
      const target = located?.object ?? (typeof options?.url === 'string' ? options.url : await askForTarget(session));
      if (target) await trace({ session, call, target });
    }),
    command('traceFrom', async (argument: CommandArgument) => {
      const caller = await pickRollout(sessions, argument, 'Trace from', 'run');
      if (!caller) return;
      const { session, object: from } = caller;
      const call = pinnedCalls(session);
      const target = await askForTarget(session);
      if (target) await trace({ session, call, target, from });
    }),
  ];
}
