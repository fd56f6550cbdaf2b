import { checksumOf } from '../util/checksum';

/** A line as the kubelet sends it with `timestamps=true`. */
export interface LogLine {
  /** NaN if the line has no stamp. */
  time: number;
  text: string;
}

/** Of numbers only: a piece of the line would keep all of it in memory. */
interface Read {
  time: number;
  checksum: number;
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
  /** The lines that were read last. */
  private recent: Read[] = [];

  /** For the next request. */
  get sinceTime(): string | undefined {
    const last = this.recent.at(-1);
    if (!last || Number.isNaN(last.time)) return undefined;
    return `${new Date(last.time - DISORDER_MS).toISOString().slice(0, 19)}Z`;
  }

  /** A reply that starts with such a line leaves no gap. */
  isBehind(line: LogLine): boolean {
    return this.recent.length > 0 && !(line.time > this.newest);
  }

  /** A filter for the lines of one reply, in their order. It passes those that are new, and moves the cursor. */
  resume(): (line: LogLine) => boolean {
    const last = this.recent.at(-1);
    const isLast = ({ time, checksum }: Read): boolean => Object.is(time, last?.time) && checksum === last?.checksum;
    let repeatsLeft = this.recent.filter(isLast).length;
    return (line) => {
      const read = { time: line.time, checksum: checksumOf(line.text) };
      if (repeatsLeft > 0 && this.isBehind(line)) {
        if (isLast(read)) repeatsLeft--;
        return false;
      }
      repeatsLeft = 0;
      if (this.recent.push(read) === 2 * REMEMBERED_LINES) this.recent = this.recent.slice(REMEMBERED_LINES);
      if (read.time > this.newest) this.newest = read.time;
      return true;
    };
  }
}
