import type { Lab } from '../lab';
import type { Route } from './route';
import { passOn, startTcpRelay } from './tcp-relay';

/** Ends each connection at that age, however busy it is. Neither nginx nor HAProxy has such a setting. */
export function startLifetimeRelay(lab: Lab, seconds: number): Promise<Route> {
  return startTcpRelay(lab.server, (from, to) => {
    passOn(from, to);
    const timer = setTimeout(() => from.destroy(), seconds * 1000);
    from.on('close', () => clearTimeout(timer));
  });
}
