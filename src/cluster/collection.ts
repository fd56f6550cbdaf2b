import { KINDS } from '../core/kinds/index';
import { PODS } from '../core/kinds/pod';
import type { KindInfo } from '../core/model/kinds';
import type { Coverage } from '../core/model/observations';
import type { ObjectRef } from '../core/model/ref';
import { isDenied, type RequestError } from './http/errors';

/** The objects of one kind, in one namespace or in all. */
export interface Collection {
  kind: KindInfo;
  namespace?: string;
  fieldSelector?: string;
  /** The server's cache may answer as it stands, and need not first catch up with etcd. */
  isFromCache?: boolean;
}

/** All that a diagnosis of these namespaces reads; of the whole cluster, if none is given. */
export function collectionsFor(namespaces: readonly string[], kinds = KINDS): Collection[] {
  return kinds.flatMap((kind) =>
    kind.namespaced && namespaces.length > 0 ? namespaces.map((namespace) => ({ kind, namespace })) : [{ kind }],
  );
}

export function collectionName({ kind, namespace }: Collection): string {
  return namespace ? `${kind.plural} in ${namespace}` : kind.plural;
}

export function apiVersionOf({ group, version = 'v1' }: Pick<KindInfo, 'group' | 'version'>): string {
  return group ? `${group}/${version}` : version;
}

export function resourcePath(
  kind: Pick<KindInfo, 'group' | 'version' | 'plural'>,
  namespace?: string,
  name?: string,
): string {
  const root = `/${kind.group ? 'apis' : 'api'}/${apiVersionOf(kind)}`;
  const parts = [...(namespace ? ['namespaces', namespace] : []), kind.plural, ...(name ? [name] : [])];
  return `${root}/${parts.map(encodeURIComponent).join('/')}`;
}

export type Query = Record<string, string | number | boolean | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, `${value}`]]));
  return `${path}?${new URLSearchParams(given).toString()}`;
}

export function collectionPath({ kind, namespace, fieldSelector }: Collection, query: Query): string {
  return withQuery(resourcePath(kind, namespace), { ...query, fieldSelector });
}

export function logPath({ namespace, name }: ObjectRef, query: Query): string {
  return withQuery(`${resourcePath(PODS, namespace, name)}/log`, query);
}

export function coverageOf({ kind, namespace }: Collection, error?: RequestError): Coverage {
  if (!error) return { kind: kind.kind, namespace, state: 'complete' };
  if (isDenied(error)) return { kind: kind.kind, namespace, state: 'denied', why: 'forbidden' };
  return { kind: kind.kind, namespace, state: 'failed', why: error.message };
}

/** Whether a failure to list leaves nothing to vouch for. Other failures are gaps in a diagnosis that still stands. */
export function isFatal({ kind }: Collection, error: RequestError): boolean {
  // An old server answers 404 for a kind that it does not serve at v1.
  return kind.kind === 'Pod' || (drawsRows(kind) && !isDenied(error) && error.status !== 404);
}

export function drawsRows({ kind, group }: KindInfo): boolean {
  return kind === 'Pod' || group === 'apps' || group === 'batch';
}
