export const MAX_LOG_LINES = 10_000;
export const MAX_LOG_CHARACTERS = 1_000_000;
/** Lines go in blocks, so that those which stay seldom move. */
const KEPT_SHARE = 0.8;

export interface Buffered {
  /** What it is merged by. It must not decrease within one stream. */
  order: number;
  size: number;
  isPinned?: boolean;
}

/** The newest lines of several streams, merged by time. Lines of equal time stay as they arrived. */
export class LogBuffer<T extends Buffered> {
  dropped = 0;
  /** The order of the newest that was dropped. */
  lastDropped = -Infinity;
  newest = 0;
  /** Later lines are turned away. */
  end = Infinity;
  /** When it is full, `end` moves back, and nothing earlier is dropped. */
  keepsOldest = false;
  private items: T[] = [];
  private size = 0;
  private isSorted = true;

  constructor(private readonly limits = { lines: MAX_LOG_LINES, characters: MAX_LOG_CHARACTERS }) {}

  /** 1 at either limit. */
  get fullness(): number {
    return Math.max(this.items.length / this.limits.lines, this.size / this.limits.characters);
  }

  add(item: T): void {
    if (item.order > this.end) return;
    if (item.order < this.newest) this.isSorted = false;
    else this.newest = item.order;
    this.items.push(item);
    this.size += item.size;
    if (this.fullness > 1) this.trim();
  }

  all(): readonly T[] {
    if (!this.isSorted) this.items.sort((a, b) => a.order - b.order);
    this.isSorted = true;
    return this.items;
  }

  copy(): LogBuffer<T> {
    return Object.assign(new LogBuffer<T>(this.limits), this, { items: [...this.items] });
  }

  /** `others` were dropped before they came here. */
  dropUpTo(order: number, others: number): void {
    this.dropped += others;
    this.dropWhile((item) => item.order <= order);
  }

  private trim(): void {
    let count = this.all().length;
    const isOver = (): boolean =>
      count > this.limits.lines * KEPT_SHARE || this.size > this.limits.characters * KEPT_SHARE;
    if (!this.keepsOldest) return this.dropWhile(() => isOver() && count-- > 0);
    for (; isOver(); count--) this.size -= this.items.pop()?.size ?? 0;
    this.end = this.items.at(-1)?.order ?? this.end;
  }

  private dropWhile(isDropped: (item: T) => boolean): void {
    this.items = this.all().filter((item) => {
      if (item.isPinned || !isDropped(item)) return true;
      this.size -= item.size;
      this.lastDropped = item.order;
      this.dropped++;
      return false;
    });
  }
}
