import { cutsIn, simultaneousCuts } from '../../stream/cuts';
import { sampleEvidence, seconds } from '../../stream/describe';
import { endTime } from '../../stream/measure';
import { remediesFor, type Remedies } from '../../stream/remedies';
import { streamRule } from './stream-rule';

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

/** Streams of different ages end at one instant. */
export const backendRestart = streamRule({ cause: 'stream.backend-restart', precedence: 6 }, (set) => {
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
    toSettle: 'Compare that moment with the start times and logs of the API servers and the proxy.',
    since: at,
    fixes: [
      {
        title: 'Find out why it restarted',
        detail: 'For an API server, look for an OOM kill, a failed liveness probe or an upgrade.',
      },
      ...(wasDrained ? remediesFor(set.route, REMEDIES) : []),
      {
        title: 'On the client: resume from the last resourceVersion',
        detail: 'Informers do; kubectl get -w just exits 0.',
      },
    ],
  };
});
