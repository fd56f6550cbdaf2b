import type * as vscode from 'vscode';
import type { LogOptions, LogView } from '../../protocol/logs';
import type { Excerpt, TextCalls, TextEvent, TextView } from '../../protocol/text';
import type { ThreadSetup } from '../../protocol/thread';
import { WorkerClient } from '../engine/worker-client';
import type { Snapshot } from './snapshot';

/** The text worker. It starts at the first scan, and again at the next one after a crash. */
export class Scanner implements vscode.Disposable {
  private worker?: WorkerClient<TextCalls, TextEvent>;
  private readonly progress = new Map<number, (bytes: number) => void>();
  private readonly scanning = new Set<Promise<unknown>>();
  private nextScan = 0;

  constructor(
    private readonly workerFile: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Lets the worker load while the text is being fetched. */
  prepare(): void {
    this.client();
  }

  scan(name: string, snapshot: Snapshot, isWanted: () => boolean): Promise<TextView | undefined> {
    const scanning = this.read(name, snapshot, isWanted).finally(() => this.scanning.delete(scanning));
    this.scanning.add(scanning);
    return scanning;
  }

  /** Gives nothing if it is cancelled. */
  async scanFile(
    file: string,
    onRead: (bytes: number) => void,
    token: vscode.CancellationToken,
  ): Promise<TextView | undefined> {
    const scan = this.nextScan++;
    const listener = token.onCancellationRequested(() => this.cancel(scan));
    this.progress.set(scan, onRead);
    try {
      return await this.client().call('scanFile', scan, file);
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    } finally {
      listener.dispose();
      this.progress.delete(scan);
    }
  }

  excerpt(file: string, line: number): Promise<Excerpt> {
    return this.client().call('excerpt', file, line);
  }

  /** The cause comes first. */
  async levels(lines: readonly string[], before: number): Promise<Uint8Array> {
    await Promise.allSettled(this.scanning);
    return this.client().call('levels', lines, before);
  }

  async logView(name: string, options: LogOptions, batches: Iterable<readonly string[]>): Promise<LogView> {
    const scan = this.nextScan++;
    try {
      await this.client().call('beginLog', scan, name, options);
      for (const lines of batches) await this.client().call('pushLog', scan, lines);
      return await this.client().call('finishLog', scan);
    } finally {
      this.cancel(scan);
    }
  }

  dispose(): void {
    this.worker?.dispose();
  }

  /** Keeps one chunk ahead of the reader, so nothing piles up and a small text need not wait for a large one. */
  private async read(name: string, snapshot: Snapshot, isWanted: () => boolean): Promise<TextView | undefined> {
    const scan = this.nextScan++;
    try {
      await this.client().call('begin', scan, name, snapshot.range.start.line + 1);
      let last: Promise<void> | undefined;
      for (const chunk of snapshot.chunks()) {
        if (!isWanted()) return undefined;
        const next = this.client().call('push', scan, chunk);
        // Nothing waits for it if the scan ends early.
        next.catch(() => {});
        await last;
        last = next;
      }
      await last;
      return await this.client().call('finish', scan);
    } finally {
      this.cancel(scan);
    }
  }

  private cancel(scan: number): void {
    // It fails only if the worker is gone, and the scan with it.
    this.worker?.call('cancel', scan).catch(() => {});
  }

  private client(): WorkerClient<TextCalls, TextEvent> {
    return (this.worker ??= new WorkerClient<TextCalls, TextEvent>(
      this.workerFile,
      ({ scan, bytes }) => this.progress.get(scan)?.(bytes),
      (error) => {
        this.log.error('The text reader stopped', error);
        this.worker = undefined;
      },
      { workerData: { job: 'text' } satisfies ThreadSetup<never> },
    ));
  }
}
