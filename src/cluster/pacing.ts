import { deliveryOf } from '../core/analysis/streams/measure';
import type { StreamRecord } from '../core/model/stream';
import type { WatchLoop } from './watch-loop';

/** Short watches cannot show that a route has stopped holding events, so long ones are tried again after this. */
const HELD_FOR_MS = 300_000;

/**
 * A buffering proxy lets events through only when a stream ends, so behind one every watch is kept short. They switch
 * together: a busy watch fills the buffer, looks prompt, and would have its latest events held.
 */
export function pace(loops: readonly WatchLoop[]): void {
  const watching = loops.filter(({ streams }) => streams.length > 0);
  if (loops.some(({ isBrief }) => isBrief)) {
    const isPrompt = ({ streams }: WatchLoop): boolean =>
      streams
        .slice(-2)
        .every(
          (stream) =>
            stream.ending?.how === 'refused' || deliveryOf({ context: '', streams }, stream)?.state === 'prompt',
        );
    const isDue = loops.every(({ briefUntil }) => performance.now() >= briefUntil);
    if (isDue && watching.every(isPrompt)) for (const loop of loops) loop.isBrief = false;
    return;
  }
  const holdsEvents = watching.some(({ isHeldBack }) => isHeldBack);
  if (!holdsEvents && !watching.some(({ streams }) => gotNoHeaders(streams.at(-1)))) return;
  for (const loop of loops) {
    loop.isBrief = true;
    if (holdsEvents) loop.briefUntil = performance.now() + HELD_FOR_MS;
  }
  for (const loop of watching) loop.reconnect();
}

function gotNoHeaders(stream: StreamRecord | undefined): boolean {
  return stream?.ending?.how === 'failed' && stream.sentMs !== undefined && stream.headersMs === undefined;
}
