import { quote } from '../../analysis/evidence';
import { seconds } from '../../analysis/streams/describe';
import type { Evidence } from '../../model/finding';
import { streamRule } from '../stream-rule';

/** The API server answers from its cache but cannot use etcd. Watches stay open, and even bookmarks go on. */
export const etcdByProbe = streamRule({ cause: 'api.etcd-unhealthy', tier: 'api-failure' }, ({ probe, route }) => {
  const lists = probe?.checks.filter(({ name }) => name === 'fresh-list') ?? [];
  const stalled = lists.filter(({ status, detail = '' }) =>
    status ? status >= 500 && /etcd|deadline|timeout/i.test(detail) : detail.includes('no answer'),
  );
  if (!route || stalled.length < 2 || stalled.length < lists.length) return undefined;
  const readiness = probe?.checks
    .map(({ name, detail = '' }) => name === 'readyz' && /\[-\]etcd\S* failed[^[\n]*/.exec(detail)?.[0])
    .find(Boolean);
  // Without the server's own word, it takes one more list, sent after asking for that.
  if (!readiness && stalled.length < 3) return undefined;
  // A server that does not even say whether it is ready has frozen as a whole.
  const asked = probe?.checks.filter(({ name }) => name === 'readyz') ?? [];
  if (asked.length > 0 && asked.every(({ status }) => !status)) return undefined;
  const seen = (text: string): Evidence => ({ text: quote(text), origin: { type: 'request', url: route.server } });
  return {
    severity: 'error',
    certainty: readiness ? 'confirmed' : 'likely',
    brief: 'etcd does not answer',
    summary: 'The API server cannot use its etcd: watches stay open, but nothing changes and nothing can be written.',
    evidence: [
      ...(readiness ? [seen(`/readyz: ${readiness}`)] : []),
      seen(`A list that must consult etcd, ${stalled.length} times: ${stalled[0]?.detail}`),
      seen(
        `A list from the server's cache: answered in ${route.roundTripMs < 1000 ? `${route.roundTripMs} ms` : seconds(route.roundTripMs)}`,
      ),
    ],
    toSettle: readiness ? undefined : 'Ask for /readyz?verbose, and read etcd’s log.',
    fixes: [
      { title: 'Check etcd’s members, quorum and disk latency', detail: 'No setting of a proxy or a client helps.' },
    ],
  };
});
