import { timeoutIn } from '../../stream/cuts';
import { sampleEvidence, seconds } from '../../stream/describe';
import { endWatchesBefore, remediesFor, type Remedies } from '../../stream/remedies';
import { streamRule } from './stream-rule';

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
export const maxLifetime = streamRule({ cause: 'stream.max-lifetime', precedence: 4 }, (set) => {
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
});
