// Only the login worker runs plugins. Each context and probe asks it, so that the user is not made to log in twice.
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import {
  issuer,
  type CredentialCache,
  type CredentialRequest,
  type Lender,
} from '../../cluster/login/credential-cache';
import type { Issued } from '../../cluster/login/credential-spec';
import { hostEnvironment } from '../../cluster/login/host-environment';
import { messageOf } from '../../core/model/input-error';
import type { LoginWait } from '../../core/model/login';
import type { Borrowing, LoginCommand, LoginEvent, LoginSetup, SettingsChange } from '../../protocol/login';

type Question = CredentialRequest & { id: number };
/** Any number of waits, and then one of the others. */
type Answer = { id: number; wait?: LoginWait; issued?: Issued; failure?: string };

export function lendLogins({ editor, port }: LoginSetup<MessagePort>, own = issuer): void {
  const tell = (event: LoginEvent): void => port.postMessage(event);
  hostEnvironment.editor = editor;
  own.on('wait', (wait) => tell({ type: 'wait', wait })).on('done', (id) => tell({ type: 'done', id }));
  port.on('message', (command: LoginCommand<MessagePort>) => {
    if (command.type === 'settings') hostEnvironment.editor = command.editor;
    else if (command.type === 'cancel') own.cancel(command.id);
    else command.port.on('message', (question: Question) => void answer(own, command.port, question));
  });
}

async function answer(
  own: CredentialCache,
  port: MessagePort,
  { id, order, refusal, isRetry }: Question,
): Promise<void> {
  const tell = (message: Omit<Answer, 'id'>): void => port.postMessage({ id, ...message });
  const tellWait = (): void => {
    const wait = own.waitOf(order);
    if (wait) tell({ wait });
  };
  if (isRetry) own.forgetFailures(order);
  own.on('wait', tellWait);
  tellWait();
  try {
    tell({ issued: await own.issue(order, refusal) });
  } catch (error) {
    tell({ failure: messageOf(error) });
  } finally {
    own.off('wait', tellWait);
  }
}

/** The thread stays alive until the port is closed. */
export function borrowLogins({ editor, port: host }: LoginSetup<MessagePort>, own = issuer): void {
  hostEnvironment.editor = editor;
  host.on('message', (change: SettingsChange) => (hostEnvironment.editor = change.editor));
  own.lender = lenderBehind(host);
}

/** The line is opened at the first need, since most kubeconfigs have no plugin, and again if the login worker dies. */
function lenderBehind(host: MessagePort): Lender {
  const waiting = new Map<number, (answer: Answer) => void>();
  let questions = 0;
  let line: MessagePort | undefined;
  host.on('close', () => line?.close());

  function open(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    const borrowing: Borrowing<MessagePort> = { type: 'borrow', port: port2 };
    host.postMessage(borrowing, [port2]);
    port1.on('message', (message: Answer) => waiting.get(message.id)?.(message));
    return port1.on('close', () => {
      line = undefined;
      for (const [id, hear] of waiting) hear({ id, failure: 'the login was interrupted' });
    });
  }

  return (ask, onWait) =>
    new Promise((resolve, reject) => {
      const question: Question = { ...ask, id: questions++ };
      waiting.set(question.id, ({ id, wait, issued, failure }) => {
        if (wait) return onWait(wait);
        waiting.delete(id);
        if (issued) resolve(issued);
        else reject(new Error(failure));
      });
      (line ??= open()).postMessage(question);
    });
}
