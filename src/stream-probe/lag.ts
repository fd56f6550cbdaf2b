const TICK_MS = 25;
/** Less than this is a timer's ordinary lateness. */
const NOTICEABLE_MS = 50;

/** Reports each pause of our own event loop, until the returned function is called. */
export function watchForLag(onLag: (ms: number) => void): () => void {
  let last = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    if (now - last - TICK_MS > NOTICEABLE_MS) onLag(Math.round(now - last - TICK_MS));
    last = now;
  }, TICK_MS);
  return () => clearInterval(timer);
}
