import type { Section } from '../model/facts';
import type { TextOrigin } from '../model/origin';
import type { ObjectRef } from '../model/ref';
import { detached } from '../patterns/message-keeper';
import { MAX_MESSAGE_LENGTH } from '../patterns/message-pattern';
import { originOf, type Line } from './lines/line';

/** Room for a fatal line and the stack trace after it. */
const TAIL_LINES = 200;
const MAX_LOGS = 500;
const MAX_CHARACTERS = 16_000_000;

/** The end of what one container wrote. */
export interface LogTail {
  /** A pod, the workload that `kubectl logs` was given, or a `LOOSE_OUTPUT`. */
  subject: ObjectRef;
  container?: string;
  lines: string[];
  origins: TextOrigin[];
  section: Section;
}

interface Open {
  subject: ObjectRef;
  container?: string;
  /** A ring. */
  lines: Line[];
  count: number;
}

/** Keeps the last lines of each log. */
export class LogTails {
  readonly tails: LogTail[] = [];
  hasDropped = false;
  private readonly open = new Map<string, Open>();
  private latest?: Open;
  private characters = 0;

  add(subject: ObjectRef, container: string | undefined, line: Line): void {
    let log = this.latest;
    if (log?.subject.name !== subject.name || log.container !== container) {
      const key = `${subject.name}/${container}`;
      log = this.open.get(key);
      if (!log && this.open.size + this.tails.length >= MAX_LOGS) {
        this.hasDropped = true;
        return;
      }
      if (!log) this.open.set(key, (log = { subject, container, lines: [], count: 0 }));
      // With many logs interleaved, each held line would keep another chunk alive.
      line = { ...line, text: detached(line.text.slice(0, MAX_MESSAGE_LENGTH)), stamp: undefined, writer: undefined };
      this.latest = log;
    }
    log.lines[log.count++ % TAIL_LINES] = line;
  }

  /** At the end of a command's output. */
  close(file: string | undefined, section: Section): void {
    for (const { subject, container, lines: ring, count } of this.open.values()) {
      if (this.characters > MAX_CHARACTERS) {
        this.hasDropped = true;
        break;
      }
      const oldest = count % ring.length;
      const held = [...ring.slice(oldest), ...ring.slice(0, oldest)];
      const lines = held.map(({ text }) => detached(text.slice(0, MAX_MESSAGE_LENGTH)));
      this.characters += lines.reduce((sum, { length }) => sum + length, 0);
      this.tails.push({ subject, container, section, lines, origins: held.map((line) => originOf(line, file)) });
    }
    this.open.clear();
    this.latest = undefined;
  }
}
