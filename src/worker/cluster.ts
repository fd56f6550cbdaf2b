// All cluster I/O runs here. On the extension host's main thread, VS Code's proxy layer replaces the HTTPS agent and
// drops the client certificate with it.
import { parentPort } from 'node:worker_threads';
import { Explorer } from '../app/explorer';
import { messageOf } from '../core/model/input-error';
import type { FromWorker, ToWorker } from '../protocol/worker';

const post = (message: FromWorker): void => parentPort?.postMessage(message);
const explorer = new Explorer(post);

async function answer({ id, method, args }: ToWorker): Promise<void> {
  try {
    const result: unknown = Reflect.apply(explorer[method], explorer, args);
    // Rows are answered in the same tick, so that no later change can overtake them.
    post({ type: 'result', id, value: result instanceof Promise ? await result : result });
  } catch (error) {
    post({ type: 'failure', id, message: messageOf(error) });
  }
}

parentPort?.on('message', (message: ToWorker) => void answer(message));
