import { disconnectLogOf } from '../../analysis/disconnects/disconnect-log';
import { Lines } from '../../analysis/disconnects/lines';
import { burstIn } from '../../analysis/disconnects/periodicity';
import { cutsIn, simultaneousCuts } from '../../analysis/streams/cuts';
import { sampleEvidence, seconds } from '../../analysis/streams/describe';
import { endTime, type StreamSet } from '../../analysis/streams/measure';
import { remediesFor, type Remedies } from '../../analysis/streams/remedies';
import type { Detection } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
import { ended, endingEvidence, lineEvidence, RESUME, textDetection } from './from-text';

const REMEDIES: Remedies = {
  nginx: {
    title: 'let streams outlive a reload',
    detail: 'At the top level, if it was nginx that reloaded.',
    settings: 'worker_shutdown_timeout 1h;',
  },
  HAProxy: {
    title: 'let streams outlive a reload',
    detail: 'In the global section, if it was HAProxy that reloaded.',
    settings: 'hard-stop-after 1h',
  },
  'ingress-nginx': {
    title: 'let streams outlive a reload',
    detail: 'In the controller’s ConfigMap.',
    settings: 'worker-shutdown-timeout: "3600s"',
  },
  Envoy: { title: 'drain for longer', detail: 'On its command line.', settings: '--drain-time-s 3600' },
};

const FIND_OUT = {
  title: 'Find out why it restarted',
  detail: 'For an API server, look for an OOM kill, a failed liveness probe or an upgrade.',
};
const COMPARE = 'Compare that moment with the start times and logs of the API servers and the proxy.';
const SERVER_DOWN = messagePattern(
  /\/apis?\/\S{1,600} dial tcp \S{1,80} (?:connect|getsockopt): connection refused|apiserver is shutting down/,
);
const DOWN_WITHIN_MS = 30_000;

/** Streams of different ages end at one instant. */
export const backendRestart = streamRule(
  {
    cause: 'stream.backend-restart',
    about: {
      when: 'Streams of different ages end at one instant. In text: three or more within 1.5 s, or a GOAWAY on each and then refused connections.',
      notFor: 'Such bursts at a steady interval, which are a timeout on a shared connection.',
    },
    explains: ['stream.goaway', 'api.unreachable', 'api.service-ip-unreachable'],
    tier: 'watch-restart',
  },
  inTimings,
  inText,
);

function inTimings(set: StreamSet): StreamFault | undefined {
  const cuts = simultaneousCuts(set);
  if (!cuts) return undefined;
  const at = Math.min(...cuts.map((cut) => cut.at));
  const ages = cuts.map(({ ageMs }) => ageMs);
  const wasCut = new Set(cutsIn(set).map(({ stream }) => stream));
  const survivors = set.streams.filter(
    (stream) =>
      !wasCut.has(stream) &&
      stream.headersMs !== undefined &&
      stream.startedAt < at - 500 &&
      (endTime(stream) ?? Infinity) > at + 400,
  );
  const wasDrained = cuts.some(({ stream }) => stream.marks.some(({ type }) => type === 'goaway'));
  const culprit =
    survivors.length > 0
      ? 'one of several servers behind a load balancer'
      : wasDrained
        ? 'a proxy or the API server'
        : 'the API server, or something on the way,';
  const byAge = cuts.toSorted((a, b) => a.ageMs - b.ageMs).map(({ stream }) => stream);
  return {
    severity: 'warning',
    certainty: 'likely',
    brief: `${cuts.length} watches ended at one instant`,
    summary: `${cuts.length} watches of different ages ended at one instant: ${culprit} ${wasDrained ? 'was reloaded or shut down' : 'restarted or died'}.`,
    evidence: [
      ...sampleEvidence(set, [...new Set([...byAge.slice(0, 2), ...byAge.slice(-2)])]),
      ...sampleEvidence(set, survivors, 2),
      {
        text: `Their ages ran from ${seconds(Math.min(...ages))} to ${seconds(Math.max(...ages))}, so it is no timeout`,
      },
      ...(wasDrained ? [{ text: 'A GOAWAY came first, so the end was planned' }] : []),
    ],
    toSettle: COMPARE,
    since: at,
    fixes: [
      FIND_OUT,
      ...(wasDrained ? remediesFor(set.route, REMEDIES) : []),
      {
        title: 'On the client: resume from the last resourceVersion',
        detail: 'Informers do; kubectl get -w just exits 0.',
      },
    ],
  };
}

function inText(world: World): Detection[] {
  const refusals = Lines.showing(world, SERVER_DOWN);
  return disconnectLogOf(world).clients.flatMap((client) => {
    const burst = client.burst ?? burstIn(ended('goaway')(client)) ?? [];
    const [first] = burst;
    if (!first) return [];
    const at = first.at ?? 0;
    const refusal = refusals
      .of(first.line.message.section)
      .find((line) => line.at !== undefined && line.at >= at - 1000 && line.at <= at + DOWN_WITHIN_MS);
    if (!client.burst && !refusal) return [];
    return textDetection(world, first, {
      severity: refusal ? 'error' : 'warning',
      certainty: refusal ? 'likely' : 'possible',
      brief: `${burst.length} watches ended at one instant`,
      summary: `${burst.length} watches ended at one instant${refusal ? ', and the server then refused connections: it' : ': the API server, or a proxy on the way,'} restarted or died.`,
      evidence: [
        ...endingEvidence(burst),
        ...(refusal ? [lineEvidence(refusal, 'the server is down')] : []),
        { text: `They ended within ${Math.round((burst.at(-1)?.at ?? at) - at)} ms of each other` },
      ],
      toSettle: `${refusal ? '' : 'One cut of a connection that they share would look the same. '}${COMPARE}`,
      fixes: [FIND_OUT, RESUME],
    });
  });
}
