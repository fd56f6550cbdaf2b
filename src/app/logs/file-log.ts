import { parseLogLine, type LogLine } from '../../core/logs/cursor';
import { counted } from '../../core/util/format';
import type { LogOptions, LogView } from '../../protocol/logs';
import type { Note, Writer } from './entries';
import { logView } from './log-view';
import { Transcript } from './transcript';

/** As `kubectl logs --prefix` and Save Log write it. */
const PREFIX = /^\[pod\/([\w.-]{1,253})\/([\w.-]{1,63})\] /;
const MAX_LINE_LENGTH = 16_384;

/** A log file, filtered or grouped. It is the user's own, so it is shown unmasked, as its editor shows it. */
export class FileLog {
  private readonly transcript: Transcript;
  private readonly writers = new Map<string, Writer>();
  private lines = 0;

  constructor(
    private readonly name: string,
    options: LogOptions,
  ) {
    this.transcript = new Transcript((lines) => lines, { ...options, isPaused: false, isUnmasked: false });
  }

  push(lines: readonly string[]): void {
    for (const line of lines) {
      const { pod, container, time, text } = partsOf(line);
      this.transcript.addLine(this.writerOf(pod, container), { printed: text, text, time, order: ++this.lines });
    }
  }

  finish(): LogView {
    const text = `${this.name}, ${counted(this.lines, 'line')}. Go to Definition opens a line there.`;
    const top: Note = { text, tone: 'note' };
    const end: Note = { text: 'The end of the file, as it was read.', tone: 'note' };
    return { ...logView(this.transcript, { top: [top], bottom: [end], focus: top }), isAsked: true };
  }

  private writerOf(pod: string, container: string): Writer {
    const key = `${pod}/${container}`;
    const writer = this.writers.get(key) ?? this.transcript.writers.create(pod, container);
    this.writers.set(key, writer);
    return writer;
  }
}

export function partsOf(line: string): LogLine & { pod: string; container: string } {
  const [prefix = '', pod = '', container = ''] = PREFIX.exec(line) ?? [];
  return { pod, container, ...parseLogLine(line.slice(prefix.length, MAX_LINE_LENGTH)) };
}
