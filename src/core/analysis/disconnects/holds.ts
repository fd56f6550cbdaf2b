// Answers to watches that a trace shows were held back. A healthy server sends the headers at once, however quiet.
import type { World } from '../../world/world';
import { disconnectLogOf } from './disconnect-log';
import type { Line } from './lines';
import type { Request } from './requests';

export interface Hold {
  request: Request;
  line: Line;
  ms: number;
  cause: 'buffered' | 'http2-stall';
  /** The trace names the protocol, or the hold ended with client-go's PING. */
  isConclusive: boolean;
}

const MIN_HOLD_MS = 3000;
/** Beyond any queue of the server's, so no quick answer is needed to compare it with. */
const LONG_HOLD_MS = 25_000;

/** client-go sends a PING after 30 s of silence, and the answer flushes what nginx holds. */
export function endsWithPing(ms: number): boolean {
  return ms >= 29_500 && ms <= 33_000;
}

export function holdsIn(world: World): Hold[] {
  const { requests, traces, clients } = disconnectLogOf(world);
  const endings = new Map(clients.flatMap((client) => client.endings).map((ending) => [ending.request, ending]));
  return requests.flatMap((request): Hold[] => {
    const { answer, url, client, askedMs = Infinity } = request;
    const ms = answer?.waitMs ?? 0;
    if (!answer?.isOk || ms < MIN_HOLD_MS || !url.includes('watch')) return [];
    const { section } = answer.line.message;
    const others = traces
      .requests(section)
      .flatMap((each) => (each.url.includes('watch') ? [] : (each.answer?.waitMs ?? [])));
    const isServerSlow = others.some((other) => other > ms / 3);
    if (isServerSlow || (client === 'go' && others.length === 0 && ms < LONG_HOLD_MS)) return [];
    const hold = { request, line: answer.line, ms };
    if (answer.protocol === 'http/1.1' || section?.command?.includes('DISABLE_HTTP2'))
      return [{ ...hold, cause: 'buffered', isConclusive: true }];
    if (client === 'go' && endsWithPing(ms)) return [{ ...hold, cause: 'http2-stall', isConclusive: true }];
    // Where a reset or a GOAWAY released the headers, that is the fault which the user met.
    const ending = endings.get(request);
    if (ending && /stream ID|HTTP\/2|GOAWAY/.test(ending.line.text)) return [];
    // A stall outlasts the PING only in a kubectl too old to send one, where it lasts to the watch's end.
    const outlastedPing = client === 'go' && ms > 33_000 && Math.abs(ms - askedMs) > 3000;
    const isCutWithIt = ending?.how === 'cut' && (ending.ageMs ?? Infinity) - ms < 1000;
    return [{ ...hold, cause: outlastedPing || isCutWithIt ? 'buffered' : 'http2-stall', isConclusive: false }];
  });
}
