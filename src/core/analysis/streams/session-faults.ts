// What the route did to a shell or a forwarded connection.
import type { CauseId } from '../../model/cause';
import type { Fix } from '../../model/finding';
import type { Route } from '../../model/stream';
import { duration } from '../../util/format';
import { IDLE_REMEDIES, UPGRADE_REMEDIES } from './proxy-remedies';
import { remediesFor } from './remedies';

/** No proxy's idle timeout is shorter. */
const MIN_IDLE_MS = 1500;
const PROBE: Fix = { title: 'Run Watchglass: Probe Watch Streams, which measures the route' };

export interface SessionFault {
  cause: CauseId;
  summary: string;
  fixes: readonly Fix[];
}

export interface Cut {
  ageMs: number;
  /** Nothing had crossed it for this long, either way. */
  quietMs: number;
  /** Before that. */
  longestQuietMs: number;
  /** It never ended, and pings got no answer. */
  isSilent: boolean;
}

export function upgradeFault(route: Route | undefined): SessionFault {
  return {
    cause: 'stream.upgrade-refused',
    summary: 'A proxy does not pass the Upgrade header on, so shells and port-forwards cannot work on this route.',
    fixes: [
      ...remediesFor(route, UPGRADE_REMEDIES),
      { title: 'Or use a context that reaches the API server directly' },
    ],
  };
}

export function cutFault({ ageMs, quietMs, longestQuietMs, isSilent }: Cut, route: Route | undefined): SessionFault {
  if (isSilent)
    return {
      cause: 'stream.silent-drop',
      summary: 'The connection stopped answering pings, as when a firewall forgets it or the network changes.',
      fixes: [PROBE],
    };
  // A stream that has outlived a longer quiet was not cut for this one.
  if (quietMs < Math.max(MIN_IDLE_MS, longestQuietMs))
    return {
      cause: 'stream.cut',
      summary: `The connection was cut after ${duration(ageMs / 1000)}, and not for being quiet. A proxy, the API server or the node may have restarted.`,
      fixes: [PROBE],
    };
  return {
    cause: 'stream.idle-timeout',
    summary: `The connection was cut after ${duration(quietMs / 1000)} of quiet, likely by a proxy’s idle timeout. The next one pings sooner.`,
    fixes: [...remediesFor(route, IDLE_REMEDIES), PROBE],
  };
}
