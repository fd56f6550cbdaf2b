import { disconnectLogOf } from '../../analysis/disconnects/disconnect-log';
import { quote } from '../../analysis/evidence';
import { cutsIn, simultaneousCuts, stillborn, timeoutIn } from '../../analysis/streams/cuts';
import { sampleEvidence, seconds } from '../../analysis/streams/describe';
import { dropIn } from '../../analysis/streams/drops';
import type { StreamSet } from '../../analysis/streams/measure';
import type { Detection } from '../../model/detection';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
import { bareCuts } from './bare-watch';
import { endingEvidence, ENDS_CLIENT, PROBE, proofOf, RESUME, textDetection } from './from-text';

/** Streams ended early, and the evidence says no more. */
export const cut = streamRule(
  {
    cause: 'stream.cut',
    about: {
      when: 'A watch, a followed log or an exec session ended abruptly, and nothing shows why.',
      notFor: 'An application’s own EOF or reset, or a watch that its client closed.',
      isSymptom: true,
    },
    explains: ENDS_CLIENT,
    tier: 'watch-cut',
  },
  inTimings,
  inText,
);

function inTimings(set: StreamSet): StreamFault | undefined {
  const failed = stillborn(set);
  const streams = [...cutsIn(set).map(({ stream }) => stream), ...failed];
  const detail = failed[0]?.ending?.detail;
  // A running probe may be about to explain it, and the explorer's watches meet the odd cut on any network.
  const isWorthReporting = set.probe ? set.probe.state !== 'running' && streams.length > 0 : streams.length >= 3;
  if (!isWorthReporting || set.probe?.failure || (timeoutIn(set) ?? simultaneousCuts(set) ?? dropIn(set)))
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
}

function inText(world: World): Detection[] {
  return disconnectLogOf(world).clients.flatMap((client) => {
    const { cuts, endings, period, burst } = client;
    // Clients wrap a reason in vaguer errors, so any reason given beside a cut is taken to be its own.
    const hasReason = endings.some(({ how }) => how !== 'cut' && how !== 'early');
    if (hasReason || period || burst || bareCuts(world, client).length > 0) return [];
    const ageMs = cuts.find((each) => each.ageMs)?.ageMs;
    const isRepeated = new Set(cuts.flatMap(({ at }) => at ?? [])).size > 1;
    // An old kubectl or Helm gives up at a watch's ordinary end, which only a wait that is too long meets.
    const isAside =
      cuts.every(({ line }) => line.text.includes('closed before Until')) && world.pods.some(({ ready }) => !ready);
    return proofOf(cuts).map((proof) =>
      textDetection(world, proof, {
        severity: isAside ? 'info' : undefined,
        certainty: 'confirmed',
        brief: 'a stream was cut',
        summary: isRepeated
          ? 'Streams from the API server were cut, and their times show no pattern that says why.'
          : `A stream from the API server was cut${ageMs ? ` after ${seconds(ageMs)}` : ''}, and one cut alone cannot say why.`,
        evidence: endingEvidence(cuts),
        toSettle: `Explain a longer log with its timestamps: a timeout repeats at one interval, and a restart cuts many watches at once. ${PROBE}`,
        measured: ageMs ? { seconds: Math.round(ageMs / 100) / 10 } : undefined,
        fixes: [RESUME],
      }),
    );
  });
}
