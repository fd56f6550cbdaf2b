import type { Line, Stage } from './line';

/** A whole list of objects can come as one line of JSON. Of a longer line only this much is read. */
export const MAX_LINE_LENGTH = 8 * 1024 * 1024;

/** Cuts chunks into lines, the same whatever their sizes. */
export class Splitter {
  /** The number of the line being read. */
  private line = 1;
  private column = 1;
  private rest = '';
  /** Until a line feed is seen, a carriage return may be this file's line break. After that it redraws a line. */
  private hasLineFeeds = false;
  private endedInReturn = false;
  firstOverlong?: number;

  constructor(private readonly next: Stage) {}

  get lines(): number {
    return this.line - 1;
  }

  push(chunk: string): void {
    let start = 0;
    let feed = chunk.indexOf('\n');
    let carriage = chunk.indexOf('\r');
    while (feed >= 0 || carriage >= 0) {
      const isFeed = carriage < 0 || (feed >= 0 && feed < carriage);
      const end = isFeed ? feed : carriage;
      this.hold(chunk.slice(start, end));
      start = end + 1;
      if (isFeed) {
        this.atFeed();
        feed = chunk.indexOf('\n', start);
      } else {
        this.atReturn();
        carriage = chunk.indexOf('\r', start);
      }
    }
    this.hold(chunk.slice(start));
  }

  end(): void {
    if (this.rest || this.endedInReturn) this.atFeed();
    this.next.end();
  }

  private hold(text: string): void {
    if (!text) return;
    if (this.endedInReturn && !this.hasLineFeeds) this.newLine();
    this.endedInReturn = false;
    const room = MAX_LINE_LENGTH - this.rest.length;
    if (text.length > room) this.firstOverlong ??= this.line;
    if (room > 0) this.rest += text.length > room ? text.slice(0, room) : text;
  }

  private atReturn(): void {
    if (this.endedInReturn && !this.hasLineFeeds) this.newLine();
    if (this.rest || this.column === 1) this.emit();
    else this.column++;
    this.endedInReturn = true;
  }

  private atFeed(): void {
    if (!this.endedInReturn) this.emit();
    this.hasLineFeeds = true;
    this.endedInReturn = false;
    this.newLine();
  }

  private newLine(): void {
    this.line++;
    this.column = 1;
  }

  private emit(): void {
    const { rest: text, line, column } = this;
    const width = text.length;
    const read: Line = {
      text,
      line,
      column,
      endLine: line,
      endColumn: column + width,
      width,
      isRecord: false,
      stamp: undefined,
      writer: undefined,
      framing: undefined,
      cells: undefined,
    };
    this.rest = '';
    this.column += width + 1;
    this.next.push(read);
  }
}
