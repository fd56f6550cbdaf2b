import { isFirstSaying, linesShowing } from '../../analysis/disconnects/lines';
import { quote } from '../../analysis/evidence';
import type { StreamSet } from '../../analysis/streams/measure';
import type { Detection } from '../../model/detection';
import type { Evidence, Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
import { ENDS_CLIENT, lineEvidence, textDetection } from './from-text';

const TOO_LARGE = /too large resource version/i;
const SAID_TOO_LARGE = messagePattern(/Too large resource version(?:: \d|")|ResourceVersionTooLarge/);
const FIXES: Fix[] = [
  {
    title: 'Restart the API server that lags',
    detail: 'Check that all of them use the same etcd. After an etcd restore, restart them all.',
  },
  { title: 'On the client: list again without a resourceVersion, and watch from there' },
];

/** One server does not know a resourceVersion that another, or an earlier etcd, gave out. */
export const versionSkew = streamRule(
  {
    cause: 'stream.version-skew',
    about: { when: 'An API server answers "Too large resource version".' },
    explains: ENDS_CLIENT,
    tier: 'watch-skew',
  },
  inTimings,
  inText,
);

function inTimings({ probe, streams, route }: StreamSet): StreamFault | undefined {
  const checks = probe?.checks.filter(({ name }) => name === 'version') ?? [];
  const behind = checks.filter(({ detail = '' }) => TOO_LARGE.test(detail));
  const refused = streams.filter(({ ending }) => TOO_LARGE.test(ending?.detail ?? ''));
  const evidence: Evidence[] = [
    ...behind.slice(0, 1).map(({ detail = '' }): Evidence => ({
      text: quote(detail),
      origin: { type: 'request', url: route?.server ?? '' },
    })),
    ...refused
      .slice(0, 2)
      .map(({ id, ending }): Evidence => ({ text: quote(ending?.detail ?? ''), origin: { type: 'stream', id } })),
  ];
  if (evidence.length === 0) return undefined;
  return {
    severity: 'error',
    certainty: 'confirmed',
    brief: 'a server is behind the others',
    summary: 'An API server does not know a version that the cluster gave out, so watches that land on it stay silent.',
    evidence: [
      ...evidence,
      ...(behind.length > 0 ? [{ text: `${behind.length} of ${checks.length} new connections met it` }] : []),
    ],
    fixes: FIXES,
  };
}

function inText(world: World): Detection[] {
  return linesShowing(world, SAID_TOO_LARGE)
    .filter(isFirstSaying)
    .map((line) =>
      textDetection(
        world,
        { line },
        {
          certainty: 'confirmed',
          brief: 'the server is behind the client',
          summary:
            'The client asks for a resourceVersion that this API server has not reached: it lags behind another, or etcd was restored.',
          evidence: [lineEvidence(line)],
          fixes: FIXES,
        },
      ),
    );
}
