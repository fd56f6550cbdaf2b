import type { Measure } from '../util/amount';
import type { ObjectRef } from './ref';

/** What a container or a volume of one pod uses, beside its limit. `--json` gives it as it is. */
export interface Gauge {
  workload: ObjectRef;
  pod: string;
  container?: string;
  volume?: string;
  claim?: string;
  resource: Measure;
  /** Cores, bytes or inodes, as are `request` and `limit`. */
  used: number;
  request?: number;
  limit?: number;
  /** Of the periods in which it has run, since it started. */
  throttledShare?: number;
  /** The figures are not the claim's own, but those of the node's disk or of a larger filesystem. */
  sharedWith?: 'node' | 'others';
}
