import { LogBuffer } from '../../core/logs/buffer';
import type { LogOptions } from '../../protocol/logs';
import type { Entry } from './entries';
import { Selection } from './selection';

/** The newest lines, and what the filter and Group Repeats have made of all that came. */
export class KeptLines {
  constructor(
    readonly buffer = new LogBuffer<Entry>(),
    public selection?: Selection,
  ) {}

  /** The lines that pass the filter, or all if there is none. */
  get passing(): LogBuffer<Entry> {
    return this.selection?.isFiltered ? this.selection.buffer : this.buffer;
  }

  /** Lines that the last selection kept for longer than the buffer stay, if this one wants them. */
  select(options: LogOptions): void {
    const lines = [...new Set([...(this.selection?.kept() ?? []), ...this.buffer.all()])];
    const gone = Math.max(0, this.buffer.dropped - (lines.length - this.buffer.all().length));
    this.selection = Selection.isNeeded(options) ? new Selection(options) : undefined;
    this.selection?.add(lines, gone);
  }

  add(arrived: LogBuffer<Entry>): void {
    // What is older than a dropped line goes too, or there would be a hole that nothing shows.
    if (arrived.dropped > 0) this.buffer.dropUpTo(arrived.lastDropped, arrived.dropped);
    for (const entry of arrived.all()) this.buffer.add(entry);
    this.selection?.add(arrived.all(), arrived.dropped);
  }

  copy(): KeptLines {
    return new KeptLines(this.buffer.copy(), this.selection?.copy());
  }
}
