import { readFileSync } from 'node:fs';

/** For `busyMs`. The whole wait also counts the time in which other programs had every core. */
export const BUSY_UNDER_MS = 50;

/** The longest wait between two turns of the event loop, and the most that the thread itself ran in one. */
export function watchMainThread() {
  const ranMs = () => parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6;
  let [at, ran, heldMs, busyMs] = [performance.now(), ranMs(), 0, 0];
  const timer = setInterval(() => {
    const [now, ranNow] = [performance.now(), ranMs()];
    [at, ran, heldMs, busyMs] = [now, ranNow, Math.max(heldMs, now - at), Math.max(busyMs, ranNow - ran)];
  }, 2);
  return () => {
    clearInterval(timer);
    return { heldMs: Math.round(heldMs), busyMs: Math.round(busyMs) };
  };
}
