import type { StreamRecord } from '../../core/model/stream';
import type { Prober, StreamOrder } from '../../stream-probe/prober';

/**
 * A stream that gets one event at a time of our choosing, with nothing written: the server sends a bookmark 1 to 3 s
 * before a watch's timeout, if it is past the watch's version.
 */
export async function withBookmark(prober: Prober, version: string, order: StreamOrder): Promise<StreamRecord> {
  const from = (resourceVersion: string): Promise<StreamRecord> =>
    prober.watch({ ...order, query: { allowWatchBookmarks: true, resourceVersion } });
  if (!/^\d+$/.test(version) || BigInt(version) < 2n) return from(version);
  const stream = await from(`${BigInt(version) - 1n}`);
  // A server that has only just started knows nothing older.
  return stream.ending?.status === 410 ? from(version) : stream;
}
