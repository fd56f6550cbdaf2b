import type { StreamRecord } from '../../model/stream';
import { deliveryOf, endedOnTime, slackMs, type StreamSet } from './measure';

export interface Quiet {
  stream: StreamRecord;
  quietMs: number;
}

/** Streams that carried nothing for clearly longer than `limitMs`, and were then still alive. */
export function outlivedQuiet(set: StreamSet, limitMs: number): Quiet[] {
  return set.streams.flatMap((stream) => {
    const quietMs = longestQuietMs(set, stream);
    return quietMs > limitMs + 2 * slackMs(set, stream) ? { stream, quietMs } : [];
  });
}

function longestQuietMs(set: StreamSet, stream: StreamRecord): number {
  const { marks, events, sentMs = 0, ending } = stream;
  // Where marks were thinned out, or a proxy held them back, a gap between two may have been full of traffic.
  if (marks.length < events || (marks.length > 0 && deliveryOf(set, stream)?.state !== 'prompt')) return 0;
  const signsOfLife = [...marks.map(({ atMs }) => atMs), ...(ending && endedOnTime(set, stream) ? [ending.atMs] : [])];
  return Math.max(0, ...signsOfLife.map((atMs, index) => atMs - (signsOfLife[index - 1] ?? sentMs)));
}
