import { parentPort, type MessagePort } from 'node:worker_threads';
import { borrowLogins } from '../app/login/threads';
import { probeForEditor } from '../app/stream-probe/for-editor';
import type { LoginSetup } from '../protocol/login';
import type { ProbeSpec } from '../protocol/prober';

/** Any message from the host cancels the probe, and the thread ends with it. */
export function runProbe(spec: ProbeSpec, login: LoginSetup<MessagePort>): void {
  const logins = borrowLogins(login);
  const cancelled = new AbortController();
  parentPort?.once('message', () => cancelled.abort());
  // A failure is left unhandled, and so reaches the host as the thread's error.
  void probeForEditor(spec, logins, cancelled.signal, (event) => parentPort?.postMessage(event)).then(() => {
    login.port.close();
    parentPort?.unref();
  });
}
