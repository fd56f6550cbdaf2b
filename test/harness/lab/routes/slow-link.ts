import type { Lab } from '../lab';
import type { Route } from './route';
import { reset, startTcpRelay } from './tcp-relay';

/** Delays data and closes by `delayMs` each way. The TCP handshake is the kernel's, and stays instant. */
export function startSlowLink(lab: Lab, options: { delayMs: number; upstream?: string }): Promise<Route> {
  const { delayMs, upstream = lab.server } = options;
  return startTcpRelay(upstream, (from, to) => {
    // Timers of one length fire in the order in which they were set.
    const later = (action: () => unknown) => setTimeout(() => to.destroyed || action(), delayMs);
    from.on('data', (data) => later(() => to.write(data)));
    from.on('end', () => later(() => to.end()));
    from.on('error', () => later(() => reset(to)));
  });
}
