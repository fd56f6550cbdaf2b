import { clipped, oneLine } from '../core/util/format';
import { obeysCodes } from './style';

/** Quick work shows none. */
const FIRST_AFTER_MS = 300;
const REDRAW_MS = 100;

export interface Progress {
  /** Replaces the last. Only a terminal gets these. */
  show(this: void, doing: string): void;
  /** A line that stays. */
  say(this: void, line: string): void;
}

/** Lends `work` a line of stderr, and erases it at the end. */
export async function withProgress<T>(work: (progress: Progress) => Promise<T>): Promise<T> {
  const { stderr } = process;
  let dueAt = obeysCodes(stderr) ? performance.now() + FIRST_AFTER_MS : Infinity;
  let isShown = false;
  function erase(): void {
    if (isShown) stderr.clearLine(0);
    isShown = false;
  }
  try {
    return await work({
      show(doing) {
        if (performance.now() < dueAt) return;
        dueAt = performance.now() + REDRAW_MS;
        erase();
        // A line that wrapped could not be erased. The cursor returns, so that other output starts at the margin.
        stderr.write(`${clipped(oneLine(doing), (stderr.columns || 80) - 1)}\r`);
        isShown = true;
      },
      say(line) {
        erase();
        console.error(oneLine(line));
      },
    });
  } finally {
    dueAt = Infinity;
    erase();
  }
}
