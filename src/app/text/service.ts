import { levelBits } from '../../core/analysis/line-levels';
import { explainReading } from '../../core/engine/explain';
import { TextReader } from '../../core/parse/reader';
import type { LogOptions, LogView } from '../../protocol/logs';
import type { Excerpt, TextCalls, TextEvent, TextView } from '../../protocol/text';
import { FileLog, partsOf } from '../logs/file-log';
import { plain } from '../logs/shown-line';
import { textView } from '../views/text';
import { refuseBinary } from './decoder';
import { excerptOf } from './excerpt';
import { textOfFile } from './file-text';

const PROGRESS_STEP_BYTES = 4 * 1024 * 1024;

interface Scan {
  name: string;
  reader: TextReader;
  isSampled: boolean;
}

/** Explains documents and files for the editor. It contacts nothing. */
export class TextService implements TextCalls {
  private readonly scans = new Map<number, Scan>();
  private readonly logs = new Map<number, FileLog>();
  private readonly fileScans = new Map<number, AbortController>();

  constructor(private readonly emit: (event: TextEvent) => void) {}

  begin(id: number, name: string, firstLine: number): void {
    const reader = new TextReader();
    reader.push('\n'.repeat(firstLine - 1));
    this.scans.set(id, { name, reader, isSampled: false });
  }

  push(id: number, chunk: string): void {
    const scan = known(this.scans, id);
    // VS Code opens binary data as text if the user insists, or if it starts with no zero byte.
    if (!scan.isSampled) refuseBinary(scan.name, chunk);
    scan.isSampled = true;
    scan.reader.push(chunk);
  }

  finish(id: number): TextView {
    const { reader } = known(this.scans, id);
    this.scans.delete(id);
    return textView(explainReading(reader.finish()));
  }

  async scanFile(id: number, file: string): Promise<TextView> {
    const stop = new AbortController();
    this.fileScans.set(id, stop);
    let reported = 0;
    const onRead = (bytes: number): void => {
      if (bytes - reported >= PROGRESS_STEP_BYTES) this.emit({ type: 'progress', scan: id, bytes: (reported = bytes) });
    };
    try {
      const reader = new TextReader();
      for await (const text of textOfFile(file, stop.signal, onRead)) reader.push(text);
      return textView(explainReading(reader.finish()));
    } finally {
      this.fileScans.delete(id);
    }
  }

  beginLog(id: number, name: string, options: LogOptions): void {
    this.logs.set(id, new FileLog(name, options));
  }

  pushLog(id: number, lines: readonly string[]): void {
    known(this.logs, id).push(lines);
  }

  finishLog(id: number): LogView {
    return known(this.logs, id).finish();
  }

  levels(lines: readonly string[], before: number): Uint8Array {
    let bits = before;
    return Uint8Array.from(lines, (line) => (bits = levelBits(plain(partsOf(line).text), bits)));
  }

  cancel(id: number): void {
    this.logs.delete(id);
    this.scans.delete(id);
    this.fileScans.get(id)?.abort();
  }

  excerpt(file: string, line: number): Promise<Excerpt> {
    return excerptOf(textOfFile(file), line);
  }
}

function known<T>(scans: ReadonlyMap<number, T>, id: number): T {
  const scan = scans.get(id);
  if (!scan) throw new Error('The reading of this text was interrupted');
  return scan;
}
