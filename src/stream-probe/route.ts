import type { ApiClient } from '../cluster/http/client';
import { RequestError } from '../cluster/http/errors';
import { peerOf } from '../cluster/http/peer';
import type { Phase, Reply } from '../cluster/http/request';
import { basePath } from '../cluster/http/urls';
import type { Route } from '../core/model/stream';
import { objectOf, stringOf } from '../core/util/json';

export interface Survey {
  route: Route;
  /** The pods' version in the cache of each server that answered. */
  versions: string[];
}

/** Asks for one cached list over several new connections, which a load balancer spreads over its servers. */
export async function surveyRoute(
  client: ApiClient,
  path: string,
  connections: number,
  signal: AbortSignal,
): Promise<Survey> {
  // The time that a login takes is not the route's.
  await client.credentials.get(signal).catch((error: unknown) => {
    throw RequestError.from(client.urlOf(path), error);
  });
  const [h2Settings, first, ...others] = await Promise.all([
    client.canUseHttp2 ? http2Settings(client, path, signal) : undefined,
    timedList(client, path, signal),
    ...Array.from({ length: connections - 1 }, () => timedList(client, path, signal).catch(() => undefined)),
  ]);
  const samples = [first, ...others].flatMap((sample) => sample ?? []);
  const { server, proxy } = client.endpoint.cluster;
  return {
    route: {
      ...first.seen,
      server: server.origin + basePath(server),
      proxy: proxy && `${proxy.url.protocol}//${proxy.url.host} (${proxy.source})`,
      roundTripMs: Math.min(...samples.map(({ roundTripMs }) => roundTripMs)),
      protocols: h2Settings ? ['http/1.1', 'h2'] : ['http/1.1'],
      h2Settings,
    },
    versions: samples.flatMap(({ version }) => version ?? []),
  };
}

type Seen = Omit<Route, 'server' | 'roundTripMs' | 'protocols'>;

async function timedList(
  client: ApiClient,
  path: string,
  signal: AbortSignal,
): Promise<{ seen: Seen; roundTripMs: number; version?: string }> {
  const seen: Seen = { headers: {} };
  let roundTripMs = 0;
  let last = performance.now();
  const lap = (): number => {
    const before = last;
    last = performance.now();
    return Math.round(last - before);
  };
  const onPhase = (phase: Phase): void => {
    const ms = lap();
    if (phase !== 'sent') seen[`${phase}Ms`] = ms;
  };
  const onReply = (reply: Reply): void => {
    roundTripMs = lap();
    Object.assign(seen, peerOf(reply));
  };
  const list = await client.json(path, { signal, ownConnection: true, skipsQueue: true, onPhase, onReply });
  return { seen, roundTripMs, version: stringOf(objectOf(list.metadata).resourceVersion) };
}

/** Undefined if HTTP/2 is not to be had. */
async function http2Settings(client: ApiClient, path: string, signal: AbortSignal): Promise<string | undefined> {
  let settings: string | undefined;
  await client
    .text(path, { signal, protocol: 'h2', skipsQueue: true, onReply: (reply) => (settings = reply.h2Settings) })
    .catch(() => {});
  return settings;
}
