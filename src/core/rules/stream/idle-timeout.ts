import { disconnectLogOf } from '../../analysis/disconnects/disconnect-log';
import { timeoutIn, type Timeout } from '../../analysis/streams/cuts';
import { IDLE_DEFAULTS } from '../../analysis/streams/defaults';
import { sampleEvidence, seconds } from '../../analysis/streams/describe';
import { streamSets, type StreamSet } from '../../analysis/streams/measure';
import { outlivedQuiet } from '../../analysis/streams/quiet';
import { endWatchesBefore, remediesFor, remediesIn } from '../../analysis/streams/remedies';
import { IDLE_REMEDIES } from '../../analysis/streams/proxy-remedies';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Evidence, Fix } from '../../model/finding';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
import { bareCuts } from './bare-watch';
import {
  beatEvidence,
  defaultEvidence,
  endingEvidence,
  ENDS_CLIENT,
  isLifetime,
  loggedTimeout,
  PROBE,
  proofOf,
  secondsOf,
  textDetection,
} from './from-text';
import { raiseIngressTimeouts } from './ingress';

/** How long client-go lets an HTTP/2 connection be quiet before it sends a PING. */
const CLIENT_GO_PING_SECONDS = 30;

/** Quiet streams end at one age, and busy ones live. */
export const idleTimeout = streamRule(
  {
    cause: 'stream.idle-timeout',
    about: {
      when: 'Quiet streams end at one age. In text: cuts at one age or at a steady interval, one cut at a product’s default, or a proxy’s log that names its timeout.',
      notFor: 'A watch that ends at its own `timeoutSeconds`, or cuts that a later quiet watch has outlived.',
    },
    explains: ENDS_CLIENT,
    tier: 'watch-timeout',
  },
  inTimings,
  inText,
);

function inTimings(set: StreamSet, world: World, request: RequestEvidence): StreamFault | undefined {
  const timeout = timeoutIn(set);
  if (!timeout || timeout.kind === 'lifetime' || isLifted(world, set, timeout)) return undefined;
  const { kind, ms, level, cuts, survivors } = timeout;
  const isSure = kind === 'idle';
  const doubt = isSure ? '' : '; whether busy ones would live is not known';
  return {
    severity: 'error',
    certainty: isSure ? 'confirmed' : set.probe ? 'possible' : 'likely',
    brief: `quiet watches are cut at ${seconds(ms)}`,
    summary: `Something on the way cuts a watch once it has been quiet for ${seconds(ms)}${doubt}.`,
    evidence: [
      ...sampleEvidence(
        set,
        cuts
          .toSorted((a, b) => a.ageMs - b.ageMs)
          .map(({ stream }) => stream)
          .filter(({ test }) => test !== 'busy'),
        4,
      ),
      ...sampleEvidence(set, survivors, 2),
      ...inferences(timeout),
    ],
    toSettle: isSure
      ? undefined
      : `A fixed lifetime would look the same. ${set.probe ? 'Probe while pods in the namespace change.' : 'Probe the watch streams.'}`,
    measured: { seconds: Math.round(ms / 100) / 10 },
    fixes: [
      ...(level === 'tcp' ? [] : raiseIngressTimeouts(world, request, set.route, ms)),
      ...remediesFor(set.route, IDLE_REMEDIES, level === 'tcp'),
      workaround(timeout),
    ],
  };
}

/** A later stream has been quiet for longer, so the proxy was fixed. Those open at the time keep its old limit. */
function isLifted(world: World, { context, probe }: StreamSet, { ms, cuts }: Timeout): boolean {
  const lastStart = Math.max(...cuts.map(({ stream }) => stream.startedAt));
  return streamSets(world.observations)
    .filter((set) => set.context === context && !(probe && set.probe === probe))
    .flatMap((set) => outlivedQuiet(set, ms))
    .some(({ stream }) => stream.startedAt > lastStart && cuts.some((cut) => cut.stream.protocol === stream.protocol));
}

function inferences({ ms, level }: Timeout): Evidence[] {
  const products = IDLE_DEFAULTS[Math.round(ms / 1000)];
  const details = [
    level === 'tcp' && 'PINGs keep a stream alive, so the timeout is at the TCP level',
    level === 'http' && 'PINGs do not help, so the timeout is at the HTTP level',
    products && `${seconds(Math.round(ms / 1000) * 1000)} is the default of ${products}`,
  ];
  return details.flatMap((text) => (text ? [{ text }] : []));
}

function workaround({ ms, level }: Timeout): Fix {
  if (level !== 'tcp') return endWatchesBefore(ms / 1000);
  const safe = Math.max(1, Math.floor(ms / 2000));
  return {
    title: 'On the client: stay on HTTP/2, and PING in time',
    detail: 'For kubectl and other Go clients, in their environment.',
    settings: `HTTP2_READ_IDLE_TIMEOUT_SECONDS=${Math.min(safe, CLIENT_GO_PING_SECONDS)}`,
  };
}

function inText(world: World): Detection[] {
  return disconnectLogOf(world).clients.flatMap((client) => {
    const logged = loggedTimeout(client, 'idle');
    if (logged) {
      const { endings, proxy, ms } = logged;
      return proofOf(endings).map((proof) =>
        textDetection(world, proof, {
          certainty: 'confirmed',
          brief: `${proxy} cuts quiet streams`,
          summary: `${proxy} cuts streams to the API server once they have been quiet${ms ? ` for ${secondsOf(ms)} s` : ' for its timeout'}.`,
          evidence: endingEvidence(endings),
          measured: ms ? { seconds: secondsOf(ms) } : undefined,
          fixes: remediesIn(proxy, IDLE_REMEDIES),
        }),
      );
    }
    const { period } = client;
    if (!period || isLifetime(period) || bareCuts(world, client).length > 0) return [];
    const limit = secondsOf(period.ms);
    const isDoubtful = period.isSingle || period.endings.some(({ isUnattributed }) => isUnattributed);
    return proofOf([...period.endings, ...client.cuts]).map((proof) =>
      textDetection(world, proof, {
        certainty: isDoubtful ? 'possible' : 'likely',
        brief: `streams are cut after ${limit} s`,
        summary: `${period.isSingle ? 'A stream was' : 'Streams are'} cut after ${limit} s, which points to the idle timeout of a proxy or load balancer.`,
        evidence: [...endingEvidence(period.endings), beatEvidence(period), ...defaultEvidence(period.ms)],
        toSettle: `A fixed lifetime would look the same. ${PROBE}`,
        measured: { seconds: limit },
        fixes: [...remediesFor(undefined, IDLE_REMEDIES), endWatchesBefore(limit)],
      }),
    );
  });
}
