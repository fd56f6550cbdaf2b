import { Worker, type WorkerOptions } from 'node:worker_threads';
import { PendingCalls, type Call, type Methods, type Reply } from '../../protocol/calls';
import type { WorkerCalls, WorkerEvent } from '../../protocol/worker';

export type Result<M extends keyof Calls, Calls extends Methods<Calls> = WorkerCalls> = Awaited<ReturnType<Calls[M]>>;

/** Typed calls to one worker thread. */
export class WorkerClient<Calls extends Methods<Calls> = WorkerCalls, Event extends { type: string } = WorkerEvent> {
  private readonly worker: Worker;
  private readonly pending = new PendingCalls();
  private isDisposed = false;

  constructor(file: string, onEvent: (event: Event) => void, onCrash: (error: Error) => void, options?: WorkerOptions) {
    this.worker = new Worker(file, options);
    this.worker.on('message', (message: Event | Reply) => {
      if (isReply(message)) this.pending.settle(message);
      else onEvent(message);
    });
    let cause: Error | undefined;
    this.worker.on('error', (error) => (cause = error));
    this.worker.on('exit', (code) => {
      const error = cause ?? new Error(this.isDisposed ? 'It was closed.' : `The thread ended with code ${code}`);
      this.pending.rejectAll(error);
      if (!this.isDisposed) onCrash(error);
    });
  }

  call<M extends keyof Calls>(method: M, ...args: Parameters<Calls[M]>): Promise<Result<M, Calls>> {
    return this.pending.start((id) => this.worker.postMessage({ id, method, args } satisfies Call<Calls>));
  }

  dispose(): void {
    this.isDisposed = true;
    void this.worker.terminate();
  }
}

function isReply(message: { type: string }): message is Reply {
  return message.type === 'result' || message.type === 'failure';
}
