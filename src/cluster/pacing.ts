import type { StreamRecord } from '../core/model/stream';
import { deliveryOf } from '../core/stream/measure';
import type { WatchLoop } from './watch-loop';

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
    if (watching.every(isPrompt)) for (const loop of loops) loop.isBrief = false;
  } else if (watching.some(({ streams }) => gotNoHeaders(streams.at(-1)))) {
    for (const loop of loops) loop.isBrief = true;
    for (const loop of watching) loop.reconnect();
  }
}

function gotNoHeaders(stream: StreamRecord | undefined): boolean {
  return stream?.ending?.how === 'failed' && stream.sentMs !== undefined && stream.headersMs === undefined;
}
