import { setImmediate as breathe } from 'node:timers/promises';

const SLICE_MS = 8;

/** Visits the items until `visit` returns false, and lets the main thread go after each slice of time. */
export async function visitInSlices<T>(items: Iterable<T>, visit: (item: T) => boolean | void): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    if (visit(item) === false) return;
    if (performance.now() - since < SLICE_MS) continue;
    await breathe();
    since = performance.now();
  }
}
