import { checksumOf } from '../util/checksum';

/** A line as the kubelet sends it with `timestamps=true`. */
export interface LogLine {
  /** NaN if the line has no stamp. */
  time: number;
  text: string;
}

const STAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d{1,9})?(Z|[+-]\d\d:\d\d)(?: |$)/;
/** stdout and stderr are stamped apart, so a later line can have an earlier time. */
const DISORDER_MS = 2000;
const REMEMBERED_LINES = 10_000;

export function parseLogLine(raw: string): LogLine {
  const [head = '', seconds, fraction = '', zone = ''] = STAMP.exec(raw) ?? [];
  const time = Date.parse(`${seconds}${zone}`) + Number(`0${fraction}`) * 1000;
  return Number.isNaN(time) ? { time, text: raw } : { time, text: raw.slice(head.length) };
}

/**
 * How far a container's log has been read. `sinceTime` has whole seconds and stamps can be equal, so time alone cannot
 * say where to go on. A reply starts a little early, and is skipped up to the very line that was read last.
 */
export class LogCursor {
  private newest = -Infinity;
  private last?: { key: string; time: number };
  /** How often each recent line was read, in two generations. */
  private counts = new Map<string, number>();
  private olderCounts = new Map<string, number>();

  /** For the next request. */
  get sinceTime(): string | undefined {
    if (!this.last || Number.isNaN(this.last.time)) return undefined;
    return `${new Date(this.last.time - DISORDER_MS).toISOString().slice(0, 19)}Z`;
  }

  /** A reply that starts with such a line leaves no gap. */
  isBehind(line: LogLine): boolean {
    return this.last !== undefined && !(line.time > this.newest);
  }

  /** A filter for the lines of one reply, in their order. It passes those that are new, and moves the cursor. */
  resume(): (line: LogLine) => boolean {
    const lastKey = this.last?.key ?? '';
    let repeatsLeft = this.countOf(lastKey);
    return (line) => {
      const key = keyOf(line);
      if (repeatsLeft > 0 && this.isBehind(line)) {
        if (key === lastKey) repeatsLeft--;
        return false;
      }
      repeatsLeft = 0;
      this.advance(key, line.time);
      return true;
    };
  }

  private countOf(key: string): number {
    return this.counts.get(key) ?? this.olderCounts.get(key) ?? 0;
  }

  private advance(key: string, time: number): void {
    this.counts.set(key, this.countOf(key) + 1);
    if (this.counts.size >= REMEMBERED_LINES)
      [this.olderCounts, this.counts] = [this.counts, new Map<string, number>()];
    this.last = { key, time };
    if (time > this.newest) this.newest = time;
  }
}

/** Of numbers only: a piece of the line would keep all of it in memory. */
function keyOf({ time, text }: LogLine): string {
  return `${time} ${checksumOf(text)}`;
}
