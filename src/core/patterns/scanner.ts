const encoder = new TextEncoder();

/** A phrase that is being added, and the state that its letters so far lead to. */
interface Walk<T> {
  phrase: string;
  value: T;
  state: number;
}

/**
 * Finds which of many phrases a text holds, ignoring case, in one pass (Aho and Corasick's automaton). A regular
 * expression of as many alternatives is some twenty times slower.
 */
export class Scanner<T> {
  private readonly columns = new Uint8Array(256);
  /** Reading a string's characters one by one costs more than copying them out first. */
  private readonly bytes = new Uint8Array(64 * 1024);
  private readonly width: number;
  private readonly longest: number;
  /** By a state's offset and a column: the next state's offset, negated if a phrase ends there. */
  private readonly table: Int32Array;
  private readonly ends: (readonly T[] | undefined)[] = [undefined];

  constructor(phrases: readonly (readonly [phrase: string, value: T])[]) {
    const alphabet = [...new Set(phrases.map(([phrase]) => phrase).join(''))];
    alphabet.forEach((letter, index) => {
      this.columns[letter.charCodeAt(0)] = this.columns[letter.toUpperCase().charCodeAt(0)] = index + 1;
    });
    this.width = alphabet.length + 1;
    this.longest = Math.max(0, ...phrases.map(([phrase]) => phrase.length));
    // Untouched pages of it cost no memory.
    this.table = new Int32Array(this.width * phrases.reduce((sum, [phrase]) => sum + phrase.length, 1));
    const walks = phrases.map(([phrase, value]) => ({ phrase, value, state: 0 }));
    for (let depth = 0; depth < this.longest; depth++) this.addStates(walks, depth);
  }

  scan(text: string): T[] | undefined {
    let found: T[] | undefined;
    for (let start = 0; ; start -= this.longest) {
      const { read, written } = encoder.encodeInto(start === 0 ? text : text.slice(start), this.bytes);
      found = this.scanBytes(written, found);
      if ((start += read) >= text.length) return found;
    }
  }

  /** Each step waits for the last one's load from memory, so both halves are walked at once. */
  private scanBytes(length: number, found: T[] | undefined): T[] | undefined {
    const { table, columns, bytes } = this;
    const half = length >> 1;
    let early = 0;
    let late = 0;
    for (let index = 0; index < half; index++) {
      early = table[early + (columns[bytes[index] as number] as number)] as number;
      late = table[late + (columns[bytes[half + index] as number] as number)] as number;
      if (early < 0) found = this.endingAt((early = -early), found);
      if (late < 0) found = this.endingAt((late = -late), found);
    }
    if (length > 2 * half) late = table[late + (columns[bytes[length - 1] as number] as number)] as number;
    if (late < 0) found = this.endingAt(-late, found);
    // A phrase may lie across the middle. None does once a walk from there has come to the same state.
    for (let index = half, fresh = 0; index < length && early !== fresh; index++) {
      const column = columns[bytes[index] as number] as number;
      early = table[early + column] as number;
      fresh = Math.abs(table[fresh + column] as number);
      if (early < 0) found = this.endingAt((early = -early), found);
    }
    return found;
  }

  private endingAt(state: number, found: T[] = []): T[] {
    for (const value of this.ends[state / this.width] ?? []) if (!found.includes(value)) found.push(value);
    return found;
  }

  /**
   * Takes each phrase one letter further. A new state starts as a copy of its fallback, which is where that letter led
   * until now: a shorter suffix, whose row is complete once this depth is.
   */
  private addStates(walks: readonly Walk<T>[], depth: number): void {
    const { table, width, ends, columns } = this;
    const firstNew = ends.length * width;
    const fallbacks: number[] = [];
    for (const walk of walks) {
      if (depth >= walk.phrase.length) continue;
      const cell = walk.state + (columns[walk.phrase.charCodeAt(depth)] ?? 0);
      let state = Math.abs(table[cell] as number);
      if (state < firstNew) {
        fallbacks.push(state);
        state = (ends.push(ends[state / width]) - 1) * width;
      }
      if (depth === walk.phrase.length - 1) ends[state / width] = [walk.value, ...(ends[state / width] ?? [])];
      table[cell] = ends[state / width] ? -state : state;
      walk.state = state;
    }
    fallbacks.forEach((fallback, index) => table.copyWithin(firstNew + index * width, fallback, fallback + width));
  }
}
