import { parentPort } from 'node:worker_threads';
import { answer, type Call, type Methods } from '../protocol/calls';

export function post(message: { type: string }): void {
  parentPort?.postMessage(message);
}

/** Answers the extension host's calls from the service's methods. */
export function serve<Calls extends Methods<Calls>>(service: Calls): void {
  parentPort?.on('message', ({ id, method, args }: Call<Calls>) => {
    void answer(id, () => Reflect.apply(service[method], service, args), post);
  });
}
