import type { Evidence } from '../../model/finding';
import type { StreamEnding, StreamRecord, StreamTest } from '../../model/stream';
import { lostItsPing } from './drops';
import { ageAt, deliveryOf, endedOnTime, type StreamSet } from './measure';

const TEST_NAMES: Record<StreamTest, string> = {
  headers: 'First answer',
  'small-event': 'Small update',
  'large-event': 'Large update',
  'late-bookmark': 'Small update',
  silent: 'Quiet',
  pinged: 'Quiet, with PINGs',
  busy: 'Busy',
};

const ENDING_NAMES: Record<StreamEnding['how'], string> = {
  clean: 'ended early',
  cut: 'cut',
  reset: 'reset',
  'stream-reset': 'reset',
  silence: 'went dead',
  refused: 'refused',
  failed: 'failed',
  cancelled: 'stopped',
};

export function seconds(ms: number): string {
  return `${ms < 100_000 ? (ms / 1000).toFixed(1).replace(/\.0$/, '') : Math.round(ms / 1000)} s`;
}

export function protocolName({ protocol }: Pick<StreamRecord, 'protocol'>): string {
  return protocol === 'h2' ? 'HTTP/2' : 'HTTP/1.1';
}

export function streamLabel({ test, name }: StreamRecord): string {
  return test ? TEST_NAMES[test] : name;
}

/** How a stream fared, in a few words. */
export function outcomeOf(set: StreamSet, stream: StreamRecord): { text: string; isFault: boolean } {
  const { ending, test, timeoutSeconds } = stream;
  const delivery = deliveryOf(set, stream);
  if (delivery?.state === 'held') return { text: `held for ${seconds(delivery.waitedMs)}`, isFault: true };
  if (!ending) return { text: stream.sentMs === undefined ? 'connecting' : 'open', isFault: false };
  const isUndisturbed = ending.how === 'cancelled' || endedOnTime(set, stream);
  if (isUndisturbed && delivery && test && !['silent', 'busy'].includes(test))
    return { text: 'arrived at once', isFault: false };
  if (endedOnTime(set, stream)) return { text: `lasted its ${timeoutSeconds} s`, isFault: false };
  if (ending.how === 'cancelled')
    return { text: `stopped at ${seconds(ageAt(set, stream, ending.atMs))}`, isFault: false };
  if (ending.how === 'silence')
    return { text: lostItsPing(stream) ? 'PING unanswered' : `no end at ${timeoutSeconds} s`, isFault: true };
  if (ending.how === 'refused')
    return { text: `refused: ${ending.status}`, isFault: ending.status !== 410 && ending.status !== 422 };
  return { text: `${ENDING_NAMES[ending.how]} at ${seconds(ageAt(set, stream, ending.atMs))}`, isFault: true };
}

function streamEvidence(set: StreamSet, stream: StreamRecord): Evidence {
  const text = `${streamLabel(stream)} (${protocolName(stream)}, asked for ${stream.timeoutSeconds} s): ${outcomeOf(set, stream).text}`;
  return { text, origin: { type: 'stream', id: stream.id } };
}

/** At most `most` of them, and as many different kinds as there are. */
export function sampleEvidence(set: StreamSet, streams: readonly StreamRecord[], most = 5): Evidence[] {
  const kindOf = (stream: StreamRecord): string => `${stream.test ?? stream.name}/${stream.protocol}`;
  const isFirstOfKind = (stream: StreamRecord): boolean =>
    streams.find((each) => kindOf(each) === kindOf(stream)) === stream;
  const sample = [...streams.filter(isFirstOfKind), ...streams.filter((stream) => !isFirstOfKind(stream)).reverse()];
  return sample.slice(0, most).map((stream) => streamEvidence(set, stream));
}
