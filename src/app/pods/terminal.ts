import { PassThrough, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { oneLine } from '../../core/util/format';
import type { TerminalSize } from '../../protocol/pods';

/** More than this waits until the terminal has drawn it. */
const WINDOW_CHARACTERS = 128 * 1024;
/** The host follows output that waits with a query, which must not land inside one of the program's sequences. */
// oxlint-disable-next-line no-control-regex
const ENDS_INSIDE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*|[\]P_][^\x07\x1b]*|[ -/]*)$/;

/** The worker's end of a terminal, in the form that client-node takes for one. */
export class TerminalStream extends Writable implements TerminalSize {
  columns = 80;
  rows = 24;
  readonly input = new PassThrough();
  readonly stopped = new AbortController();
  private readonly decoder = new StringDecoder();
  private undrawn = 0;
  private goOn?: () => void;

  constructor(private readonly show: (text: string, waits: boolean) => void) {
    super();
    this.stopped.signal.addEventListener('abort', () => this.resume());
  }

  override _write(chunk: Buffer, _: unknown, done: () => void): void {
    const text = this.decoder.write(chunk);
    this.undrawn += text.length;
    const waits = this.undrawn >= WINDOW_CHARACTERS && !ENDS_INSIDE_SEQUENCE.test(text.slice(-4096));
    if (!waits || this.stopped.signal.aborted) {
      this.show(text, false);
      return done();
    }
    this.goOn = done;
    this.show(text, true);
  }

  resume(): void {
    const { goOn } = this;
    this.undrawn = 0;
    this.goOn = undefined;
    goOn?.();
  }

  resize({ columns, rows }: TerminalSize): void {
    Object.assign(this, { columns, rows }).emit('resize');
  }

  /** A line of Watchglass's own, in faint letters. */
  say(line: string): void {
    this.show(`\x1b[2m${oneLine(line)}\x1b[0m\r\n`, false);
  }
}
