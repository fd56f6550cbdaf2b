import { overLimit } from './errors';

/** etcd refuses objects over 1.5 MiB, so no watch event comes near this. */
const MAX_LINE_BYTES = 16 * 2 ** 20;
const NEWLINE = 0x0a;

/** Splits a stream into whole lines. A cut leaves half a line, which is never handed out. */
export class LineSplitter {
  private pending: Buffer[] = [];
  private pendingBytes = 0;

  constructor(private readonly url: string) {}

  push(chunk: Buffer): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      lines.push(Buffer.concat([...this.pending, chunk.subarray(start, end)]).toString());
      this.pending = [];
      this.pendingBytes = 0;
      start = end + 1;
    }
    if (start < chunk.length) this.pending.push(chunk.subarray(start));
    this.pendingBytes += chunk.length - start;
    if (this.pendingBytes > MAX_LINE_BYTES)
      throw overLimit(this.url, `a watch event is larger than ${MAX_LINE_BYTES / 2 ** 20} MiB`);
    return lines.filter((line) => line.trim() !== '');
  }
}
