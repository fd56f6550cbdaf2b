import type { Rule } from '../rule';
import { backendRestart } from './backend-restart';
import { bareWatch } from './bare-watch';
import { buffered } from './buffered';
import { clientTimeout } from './client-timeout';
import { cut } from './cut';
import { expiredVersion } from './expired-version';
import { goaway } from './goaway';
import { http2Stall } from './http2-stall';
import { idleTimeout } from './idle-timeout';
import { maxLifetime } from './max-lifetime';
import { portForwardLost } from './port-forward-lost';
import { silentDrop } from './silent-drop';
import { upgradeRefused } from './upgrade-refused';
import { versionSkew } from './version-skew';

export const STREAM_RULES: readonly Rule[] = [
  backendRestart,
  bareWatch,
  buffered,
  clientTimeout,
  cut,
  expiredVersion,
  goaway,
  http2Stall,
  idleTimeout,
  maxLifetime,
  silentDrop,
  upgradeRefused,
  versionSkew,
  portForwardLost,
];
