// Whether a proxy's idle timeout is gone. No object shows that: only streams that began after the change do.
import { timeoutIn } from '../analysis/streams/cuts';
import { seconds } from '../analysis/streams/describe';
import { streamSets, type StreamSet } from '../analysis/streams/measure';
import { outlivedQuiet } from '../analysis/streams/quiet';
import type { Finding } from '../model/finding';
import type { World } from '../world/world';

/** A stream that begins this soon after a change may still get the proxy's old settings. */
const RELOAD_MS = 5000;

export function streamProgress(
  { observations }: World,
  { route, measured }: Finding,
  appliedAt: number,
): { state: 'applied' | 'recovered' | 'failed'; text: string } {
  const limitMs = (measured?.seconds ?? Infinity) * 1000;
  const begunAfter = (ms: number): StreamSet[] => {
    const from = appliedAt - (observations.clockSkewMs ?? 0) + ms;
    return streamSets(observations)
      .filter(({ context }) => context === route)
      .map((set) => ({ ...set, streams: set.streams.filter(({ startedAt }) => startedAt > from) }));
  };
  const quiet = begunAfter(0).flatMap((set) => outlivedQuiet(set, limitMs));
  const lastProofAt = Math.max(0, ...quiet.map(({ stream }) => stream.startedAt));
  // A slow reload cuts a few more, which a later survivor makes history.
  const timeout = begunAfter(RELOAD_MS)
    .map(timeoutIn)
    .find(
      (each) => each && (each.ms > limitMs * 1.2 || each.cuts.some(({ stream }) => stream.startedAt > lastProofAt)),
    );
  if (timeout) {
    const how = timeout.ms > limitMs * 1.2 ? 'That limit is gone, but new watches are' : 'New watches are still';
    return { state: 'failed', text: `${how} cut after ${seconds(timeout.ms)}.` };
  }
  if (quiet.length > 0) {
    const longest = seconds(Math.max(...quiet.map(({ quietMs }) => quietMs)));
    return { state: 'recovered', text: `A watch that began since was quiet for ${longest}, and lived.` };
  }
  const wait = 'Only a new watch that stays quiet past the old limit can show that it helped.';
  return { state: 'applied', text: `${wait} Probe the watch streams to find out.` };
}
