const encoder = new TextEncoder();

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
  private readonly ends: T[][] = [[]];

  constructor(phrases: readonly (readonly [phrase: string, value: T])[]) {
    const alphabet = [...new Set(phrases.flatMap(([phrase]) => phrase.split('')))];
    alphabet.forEach((letter, index) => {
      this.columns[letter.charCodeAt(0)] = this.columns[letter.toUpperCase().charCodeAt(0)] = index + 1;
    });
    this.width = alphabet.length + 1;
    this.longest = Math.max(0, ...phrases.map(([phrase]) => phrase.length));
    const table = new Int32Array(this.width * phrases.reduce((sum, [phrase]) => sum + phrase.length, 1));
    for (const [phrase, value] of phrases) this.insert(table, phrase, value);
    this.table = table.subarray(0, this.width * this.ends.length);
    this.addFallbacks();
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

  private insert(table: Int32Array, phrase: string, value: T): void {
    let state = 0;
    for (let index = 0; index < phrase.length; index++) {
      const cell = state + (this.columns[phrase.charCodeAt(index)] ?? 0);
      state = table[cell] ||= (this.ends.push([]) - 1) * this.width;
    }
    this.ends[state / this.width]?.push(value);
  }

  /** Breadth first, so that the shorter suffix on which a state falls back is already complete. */
  private addFallbacks(): void {
    const { table, width, ends } = this;
    const queue: [state: number, fallback: number][] = [[0, 0]];
    for (const [state, fallback] of queue) {
      if (state !== fallback) ends[state / width]?.push(...(ends[fallback / width] ?? []));
      for (let column = 0; column < width; column++) {
        const next = table[state + column];
        const inherited = state === 0 ? 0 : (table[fallback + column] ?? 0);
        if (next) queue.push([next, inherited]);
        else table[state + column] = inherited;
      }
    }
    for (let cell = 0; cell < table.length; cell++) {
      const next = table[cell] as number;
      if (ends[next / width]?.length) table[cell] = -next;
    }
  }
}
