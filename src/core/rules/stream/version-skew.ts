import type { Evidence } from '../../model/finding';
import { quote } from '../common/evidence';
import { streamRule } from './stream-rule';

const TOO_LARGE = /too large resource version/i;

/** One server does not know a resourceVersion that another, or an earlier etcd, gave out. */
export const versionSkew = streamRule({ cause: 'stream.version-skew', precedence: 7 }, ({ probe, streams, route }) => {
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
    fixes: [
      {
        title: 'Restart the API server that lags',
        detail: 'Check that all of them use the same etcd. After an etcd restore, restart them all.',
      },
      { title: 'On the client: list again without a resourceVersion, and watch from there' },
    ],
  };
});
