import { cutsIn, simultaneousCuts, stillborn, timeoutIn } from '../../stream/cuts';
import { sampleEvidence } from '../../stream/describe';
import { dropIn } from '../../stream/drops';
import { quote } from '../common/evidence';
import { streamRule } from './stream-rule';

/** Streams ended early, and the evidence says no more. */
export const cut = streamRule({ cause: 'stream.cut', precedence: 9 }, (set) => {
  const failed = stillborn(set);
  const streams = [...cutsIn(set).map(({ stream }) => stream), ...failed];
  const detail = failed[0]?.ending?.detail;
  // A running probe may be about to explain it, and the explorer's watches meet the odd cut on any network.
  const isWorthTelling = set.probe ? set.probe.state !== 'running' && streams.length > 0 : streams.length >= 3;
  if (!isWorthTelling || set.probe?.failure || (timeoutIn(set) ?? simultaneousCuts(set) ?? dropIn(set)))
    return undefined;
  return {
    severity: set.probe ? 'warning' : 'info',
    certainty: 'confirmed',
    brief: `watches ${failed.length > 0 ? 'failed' : 'ended early'}`,
    summary: `${streams.length === 1 ? 'A watch' : `${streams.length} watches`} ${failed.length > 0 ? 'failed' : 'ended early'}, and the timings do not say why.`,
    evidence: [
      ...sampleEvidence(set, streams),
      ...(detail ? [{ text: quote(detail), origin: { type: 'request', url: set.route?.server ?? '' } } as const] : []),
    ],
    toSettle: 'Probe again: a timeout repeats at the same age, and a restart does not.',
    fixes: [{ title: 'On the client: resume from the last resourceVersion' }],
  };
});
