import { deliveryOf } from '../../core/analysis/streams/measure';
import type { StreamRecord } from '../../core/model/stream';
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
    const isDue = loops.every(({ pacing }) => pacing.watches === 'long' || performance.now() >= pacing.until);
    if (isDue && watching.every(isPrompt)) for (const loop of loops) loop.pacing = { watches: 'long' };
    return;
  }
  const holdsEvents = watching.some(({ isHeldBack }) => isHeldBack);
  if (!holdsEvents && !watching.some(({ streams }) => gotNoHeaders(streams.at(-1)))) return;
  const until = holdsEvents ? performance.now() + HELD_FOR_MS : 0;
  for (const loop of loops) loop.pacing = { watches: 'brief', until };
  for (const loop of watching) loop.reconnect();
}

function gotNoHeaders(stream: StreamRecord | undefined): boolean {
  return stream?.ending?.how === 'failed' && stream.sentMs !== undefined && stream.headersMs === undefined;
}
