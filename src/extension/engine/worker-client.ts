import { Worker } from 'node:worker_threads';
import type { FromWorker, ToWorker, WorkerCalls, WorkerEvent } from '../../protocol/worker';

export type Result<M extends keyof WorkerCalls> = Awaited<ReturnType<WorkerCalls[M]>>;

interface PendingCall {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** Typed calls to one worker thread. */
export class WorkerClient {
  private readonly worker: Worker;
  private readonly pending = new Map<number, PendingCall>();
  private nextId = 0;

  constructor(file: string, onEvent: (event: WorkerEvent) => void, onCrash: (error: Error) => void) {
    this.worker = new Worker(file);
    this.worker.on('message', (message: FromWorker) => {
      if (message.type !== 'result' && message.type !== 'failure') return onEvent(message);
      const call = this.pending.get(message.id);
      this.pending.delete(message.id);
      if (message.type === 'result') call?.resolve(message.value);
      else call?.reject(new Error(message.message));
    });
    this.worker.on('error', (error) => {
      for (const call of this.pending.values()) call.reject(error);
      onCrash(error);
    });
  }

  call<M extends keyof WorkerCalls>(method: M, ...args: Parameters<WorkerCalls[M]>): Promise<Result<M>> {
    const message: ToWorker = { id: this.nextId++, method, args };
    return new Promise((resolve, reject) => {
      this.pending.set(message.id, { resolve, reject });
      this.worker.postMessage(message);
    });
  }

  dispose(): void {
    void this.worker.terminate();
  }
}
