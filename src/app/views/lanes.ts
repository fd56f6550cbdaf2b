import { outcomeOf, protocolName, seconds, streamLabel } from '../../core/analysis/streams/describe';
import { deliveryOf, type StreamSet } from '../../core/analysis/streams/measure';
import type { StreamRecord } from '../../core/model/stream';
import { counted } from '../../core/util/format';
import type { LaneView } from '../../protocol/timing';

/** How long a stream has lasted; `now` is for one that is still open. */
export function spanMs({ ending, startedAt }: StreamRecord, now: number): number {
  return ending?.atMs ?? Math.max(0, now - startedAt);
}

/** `offsetMs` is where on the axis the stream starts. */
export function laneOf(set: StreamSet, stream: StreamRecord, now: number, offsetMs: number): LaneView {
  const { connectMs, tlsMs, sentMs, headersMs, ending, marks } = stream;
  const endMs = spanMs(stream, now);
  const at = (ms: number): number => Math.round(offsetMs + ms) / 1000;
  const delivery = deliveryOf(set, stream);
  const { text, isFault } = outcomeOf(set, stream);
  const heldUntil = delivery?.state === 'held' ? (delivery.what === 'event' ? marks[0]?.atMs : headersMs) : undefined;
  // A dead stream was last known to be alive at its last mark.
  const deadFrom = ending?.how === 'silence' ? (marks.at(-1)?.atMs ?? headersMs ?? sentMs) : undefined;
  const phases: [LaneView['segments'][number]['type'], number | undefined][] = [
    ['connect', connectMs ?? sentMs],
    ['tls', sentMs ?? tlsMs],
    heldUntil === undefined ? ['waiting', headersMs ?? deadFrom] : ['held', heldUntil],
    ['open', deadFrom],
    ['dead', endMs],
  ];
  const segments: LaneView['segments'] = [];
  let from = 0;
  for (const [type, until = endMs] of phases) {
    if (until > from) segments.push({ type, from: at(from), to: at(until) });
    from = Math.max(from, until);
  }
  return {
    id: stream.id,
    label: streamLabel(stream),
    protocol: protocolName(stream),
    segments,
    marks: [
      ...(headersMs === undefined ? [] : [{ type: 'headers' as const, at: at(headersMs) }]),
      ...marks.map(({ type, atMs }) => ({ type, at: at(atMs) })),
    ],
    end: ending && { type: isFault ? 'fault' : ending.how === 'cancelled' ? 'stopped' : 'fine', at: at(endMs) },
    outcome: text,
    isFault,
    details: detailsOf(stream, text),
  };
}

const HOW_IT_ENDED = {
  clean: 'the response ended normally',
  cut: 'the connection was closed in mid-response',
  reset: 'the connection was reset',
  'stream-reset': 'the stream was reset, and its connection stayed',
  silence: 'nothing came and nothing closed, so Watchglass gave up',
  refused: 'the server refused it',
  failed: 'it could not be opened',
  cancelled: 'Watchglass closed it',
};

function detailsOf(stream: StreamRecord, outcome: string): string {
  const { connectMs, tlsMs, headersMs, marks, events, ending, timeoutSeconds, lagMs } = stream;
  const time = (ms: number): string => (ms < 1000 ? `${ms} ms` : seconds(ms));
  const bookmarks = marks.filter(({ type }) => type === 'bookmark').length;
  const steps = [
    `asked to last ${timeoutSeconds} s`,
    connectMs !== undefined && `connected at ${time(connectMs)}`,
    tlsMs !== undefined && `TLS at ${time(tlsMs)}`,
    headersMs === undefined ? 'no headers' : `headers at ${time(headersMs)}`,
    counted(events, 'update'),
    bookmarks > 0 && counted(bookmarks, 'bookmark'),
    marks.some(({ type }) => type === 'goaway') && 'GOAWAY',
    ending && `at ${time(ending.atMs)} ${HOW_IT_ENDED[ending.how]}${ending.status ? ` (${ending.detail})` : ''}`,
    lagMs && `this machine paused for ${time(lagMs)}`,
  ];
  return `${streamLabel(stream)}, ${protocolName(stream)}: ${outcome}. ${steps.filter(Boolean).join('; ')}.`;
}
