/** Lets a fixed number through at a time, in the order in which they came. */
export class Gate {
  private readonly waiting = new Set<() => void>();

  constructor(private free: number) {}

  /** Resolves with the way out, which may be called more than once. */
  async enter(signal?: AbortSignal): Promise<() => void> {
    if (signal?.aborted) throw new Error('cancelled');
    if (this.free > 0) this.free--;
    else await this.turn(signal);
    let isInside = true;
    return () => {
      if (!isInside) return;
      isInside = false;
      const [next] = this.waiting;
      if (next) next();
      else this.free++;
    };
  }

  private turn(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const admit = (): void => {
        this.waiting.delete(admit);
        signal?.removeEventListener('abort', cancel);
        resolve();
      };
      const cancel = (): void => {
        this.waiting.delete(admit);
        reject(new Error('cancelled'));
      };
      this.waiting.add(admit);
      signal?.addEventListener('abort', cancel, { once: true });
    });
  }
}
