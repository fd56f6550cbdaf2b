import { parentPort } from 'node:worker_threads';
import { answer, type Call, type Methods } from '../protocol/calls';

export function post(message: { type: string }): void {
  parentPort?.postMessage(message);
}

/** Answers the extension host's calls from the services' methods. */
export function serve<Calls extends Methods<Calls>>(...services: (Partial<Calls> & object)[]): void {
  parentPort?.on('message', ({ id, method, args }: Call<Calls>) => {
    const service = services.find((each) => method in each) as Calls;
    void answer(id, () => Reflect.apply(service[method], service, args), post);
  });
}
