import { disconnectLogOf } from '../../analysis/disconnects/disconnect-log';
import { timeoutIn } from '../../analysis/streams/cuts';
import { sampleEvidence, seconds } from '../../analysis/streams/describe';
import type { StreamSet } from '../../analysis/streams/measure';
import { endWatchesBefore, remediesFor, remediesIn, type Remedies } from '../../analysis/streams/remedies';
import type { Detection } from '../../model/detection';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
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

const REMEDIES: Remedies = {
  Envoy: {
    title: 'lift the route’s timeout',
    detail: 'In the route’s action. It is 15 s by default, however busy the stream.',
    settings: 'timeout: 0s\nmax_stream_duration:\n  max_stream_duration: 0s',
  },
  'cloud load balancer': {
    title: 'raise the response timeout',
    detail: 'On Google Cloud, the backend service’s; it is 30 s by default. Or use a TCP listener.',
    settings: 'timeoutSec: 3600',
  },
};

/** Streams end at one age, however busy they are. */
export const maxLifetime = streamRule(
  {
    cause: 'stream.max-lifetime',
    about: {
      when: 'Streams end at one age although data kept arriving. In text, curl’s meter, client-go’s count of items or Envoy’s log must show that.',
    },
    explains: ENDS_CLIENT,
    tier: 'watch-timeout',
  },
  inTimings,
  inText,
);

function inTimings(set: StreamSet): StreamFault | undefined {
  const timeout = timeoutIn(set);
  if (timeout?.kind !== 'lifetime') return undefined;
  const busyFirst = timeout.cuts.toSorted((a, b) => a.quietMs - b.quietMs).map(({ stream }) => stream);
  return {
    severity: 'error',
    certainty: 'confirmed',
    brief: `every watch is cut at ${seconds(timeout.ms)}`,
    summary: `Something on the way cuts every watch at an age of ${seconds(timeout.ms)}, however busy it is.`,
    evidence: sampleEvidence(set, busyFirst),
    measured: { seconds: Math.round(timeout.ms / 100) / 10 },
    fixes: [
      ...remediesFor(set.route, REMEDIES),
      {
        title: 'Look for a limit on the age of a connection in any tunnel, VPN or firewall',
        detail: 'Keep-alives cannot help.',
      },
      endWatchesBefore(timeout.ms / 1000),
    ],
  };
}

function inText(world: World): Detection[] {
  return disconnectLogOf(world).clients.flatMap((client) => {
    const logged = loggedTimeout(client, 'lifetime');
    const period = !logged && client.period && isLifetime(client.period) ? client.period : undefined;
    const { endings = [], ms } = logged ?? period ?? {};
    const limit = ms && secondsOf(ms, true);
    const when = limit ? `at an age of ${limit} s` : 'at a fixed age';
    return proofOf(endings).map((proof) =>
      textDetection(world, proof, {
        certainty: logged ? 'confirmed' : period?.isSingle ? 'possible' : 'likely',
        brief: `streams are cut ${when}`,
        summary: `${logged?.proxy ?? 'Something on the way'} cuts streams ${when}, however busy they are.`,
        evidence: [
          ...endingEvidence(endings),
          ...(period
            ? [beatEvidence(period), { text: 'Data had arrived meanwhile' }, ...defaultEvidence(period.ms, true)]
            : []),
        ],
        toSettle: logged ? undefined : PROBE,
        measured: limit ? { seconds: limit } : undefined,
        fixes: [
          ...(logged ? remediesIn(logged.proxy, REMEDIES) : remediesFor(undefined, REMEDIES)),
          ...(limit ? [endWatchesBefore(limit)] : []),
        ],
      }),
    );
  });
}
