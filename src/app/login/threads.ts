// Only the login worker runs plugins. Each context and probe asks it, so that the user is not made to log in twice.
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { CredentialCache, CredentialRequest, Lender } from '../../cluster/auth/credential-cache';
import { LoginHost } from '../../cluster/auth/host';
import type { LoginWait } from '../../core/model/login';
import { answer, PendingCalls, type Reply } from '../../protocol/calls';
import type { Borrowing, LoginCommand, LoginEvent, LoginSetup, SettingsChange } from '../../protocol/login';

type Question = CredentialRequest & { id: number };
/** Any number of these come before the reply. */
type Waiting = { type: 'wait'; id: number; wait: LoginWait };

export function lendLogins({ editor, port }: LoginSetup<MessagePort>, host = new LoginHost()): void {
  const own = host.issuer;
  const tell = (event: LoginEvent): void => port.postMessage(event);
  host.editor = editor;
  own.on('wait', (wait) => tell({ type: 'wait', wait })).on('done', (id) => tell({ type: 'done', id }));
  port.on('message', (command: LoginCommand<MessagePort>) => {
    if (command.type === 'settings') host.editor = command.editor;
    else if (command.type === 'cancel') own.cancel(command.id);
    else command.port.on('message', (question: Question) => void lend(own, command.port, question));
  });
}

async function lend(own: CredentialCache, port: MessagePort, { id, spec, refusal, isRetry }: Question): Promise<void> {
  const tell = (message: Waiting | Reply): void => port.postMessage(message);
  const tellWait = (): void => {
    const wait = own.waitOf(spec);
    if (wait) tell({ type: 'wait', id, wait });
  };
  if (isRetry) own.forgetFailures(spec);
  own.on('wait', tellWait);
  tellWait();
  await answer(id, () => own.issue(spec, refusal), tell);
  own.off('wait', tellWait);
}

/** The thread stays alive until the port is closed. */
export function borrowLogins({ editor, port }: LoginSetup<MessagePort>): LoginHost {
  const host = new LoginHost();
  host.editor = editor;
  port.on('message', (change: SettingsChange) => (host.editor = change.editor));
  host.issuer.lender = lenderBehind(port);
  return host;
}

/** The line is opened at the first need, since most kubeconfigs have no plugin, and again if the login worker dies. */
function lenderBehind(host: MessagePort): Lender {
  const pending = new PendingCalls<LoginWait>();
  let line: MessagePort | undefined;
  host.on('close', () => line?.close());

  function open(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    const borrowing: Borrowing<MessagePort> = { type: 'borrow', port: port2 };
    host.postMessage(borrowing, [port2]);
    port1.on('message', (message: Waiting | Reply) =>
      message.type === 'wait' ? pending.progress(message.id, message.wait) : pending.settle(message),
    );
    return port1.on('close', () => {
      line = undefined;
      pending.rejectAll(new Error('the login was interrupted'));
    });
  }

  return (ask, onWait) =>
    pending.start((id) => (line ??= open()).postMessage({ ...ask, id } satisfies Question), onWait);
}
