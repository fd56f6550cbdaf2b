import { messageOf } from '../core/model/input-error';

/** A call of one of a worker's methods. */
export interface Call<Calls> {
  id: number;
  method: keyof Calls;
  args: unknown[];
}

export type Reply = { type: 'result'; id: number; value: unknown } | { type: 'failure'; id: number; message: string };

/** Admits an interface of functions, which `Record` would not. */
export type Methods<Calls> = { [M in keyof Calls]: (...args: never[]) => unknown };

/** The serving side of a call between threads. */
export async function answer(id: number, run: () => unknown, send: (reply: Reply) => void): Promise<void> {
  try {
    const result = run();
    // What is known at once is answered in the same tick, so that no later event can overtake it.
    send({ type: 'result', id, value: result instanceof Promise ? await result : result });
  } catch (error) {
    send({ type: 'failure', id, message: messageOf(error) });
  }
}

interface PendingCall<Progress> {
  resolve(value: unknown): void;
  reject(error: Error): void;
  onProgress?(progress: Progress): void;
}

/** The calling side: matches each reply to its call. */
export class PendingCalls<Progress = never> {
  private readonly calls = new Map<number, PendingCall<Progress>>();
  private nextId = 0;

  start<Value>(send: (id: number) => void, onProgress?: (progress: Progress) => void): Promise<Value> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.calls.set(id, { resolve, reject, onProgress });
      send(id);
    });
  }

  progress(id: number, progress: Progress): void {
    this.calls.get(id)?.onProgress?.(progress);
  }

  settle(reply: Reply): void {
    const call = this.calls.get(reply.id);
    this.calls.delete(reply.id);
    if (reply.type === 'result') call?.resolve(reply.value);
    else call?.reject(new Error(reply.message));
  }

  rejectAll(error: Error): void {
    for (const call of this.calls.values()) call.reject(error);
    this.calls.clear();
  }
}
