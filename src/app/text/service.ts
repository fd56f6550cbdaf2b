import { explainReading } from '../../core/engine/explain';
import { TextReader } from '../../core/parse/reader';
import type { Excerpt, TextCalls, TextEvent, TextView } from '../../protocol/text';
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
  private readonly fileScans = new Map<number, AbortController>();

  constructor(private readonly emit: (event: TextEvent) => void) {}

  begin(id: number, name: string, firstLine: number): void {
    const reader = new TextReader();
    reader.push('\n'.repeat(firstLine - 1));
    this.scans.set(id, { name, reader, isSampled: false });
  }

  push(id: number, chunk: string): void {
    const scan = this.scan(id);
    // VS Code opens binary data as text if the user insists, or if it starts with no zero byte.
    if (!scan.isSampled) refuseBinary(scan.name, chunk);
    scan.isSampled = true;
    scan.reader.push(chunk);
  }

  finish(id: number): TextView {
    const { reader } = this.scan(id);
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

  cancel(id: number): void {
    this.scans.delete(id);
    this.fileScans.get(id)?.abort();
  }

  excerpt(file: string, line: number): Promise<Excerpt> {
    return excerptOf(textOfFile(file), line);
  }

  private scan(id: number): Scan {
    const scan = this.scans.get(id);
    if (!scan) throw new Error('The reading of this text was interrupted');
    return scan;
  }
}
