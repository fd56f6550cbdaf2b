import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { Agent, createServer, request as forward } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import type { Lab } from '../lab/lab';
import { authorityPath, writeProxyCertificate } from '../lab/routes/certificate';
import { loopbackUrl } from '../lab/routes/route';

export interface Tapped {
  path: string;
  at: number;
  status?: number;
  retryAfter?: string;
  /** The reply held a 410 Gone. */
  wasGone?: boolean;
}

export type Tap = Awaited<ReturnType<typeof startTap>>;
type Harm = 'dropped' | 'halved';

/** A proxy in front of the lab's API server that notes each request, and can hold it back or harm the watches. Tokens cross it. */
export async function startTap(lab: Lab, holdBack?: (path: string) => Promise<unknown> | undefined) {
  const pem = readFileSync(await writeProxyCertificate(lab, mkdtempSync(join(lab.stateDir, 'tap-'))));
  const agent = new Agent({ secureContext: createSecureContext({ ca: readFileSync(authorityPath(lab)) }) });
  const requests: Tapped[] = [];
  const watches = new Map<ServerResponse, Harm | undefined>();
  const counts = { halved: 0 };

  const server = createServer({ key: pem, cert: pem }, async (request, response) => {
    const tapped: Tapped = { path: request.url!, at: Date.now() };
    requests.push(tapped);
    await holdBack?.(tapped.path);
    // Only the long watches ask for bookmarks.
    if (tapped.path.includes('allowWatchBookmarks')) watches.set(response, undefined);
    const fail = () => watches.get(response) === 'dropped' || response.destroy();
    const { method, headers } = request;
    const upstream = forward(lab.server, { path: tapped.path, method, headers, agent }, (reply) => {
      Object.assign(tapped, { status: reply.statusCode, retryAfter: reply.headers['retry-after'] });
      response.writeHead(reply.statusCode!, { ...reply.headers, connection: headers.connection }).flushHeaders();
      reply.on('error', fail).on('end', () => watches.get(response) || response.end());
      reply.on('data', (chunk: Buffer) => {
        tapped.wasGone ||= chunk.includes('"code":410');
        if (!watches.get(response)) response.write(chunk);
        if (watches.get(response) !== 'halved') return;
        watches.set(response, 'dropped');
        counts.halved++;
        response.write(chunk.subarray(0, 100), () => response.destroy());
      });
    });
    request.pipe(upstream.on('error', fail));
    response.on('close', () => (watches.delete(response), upstream.destroy()));
  }).listen(0, '127.0.0.1');
  server.keepAliveTimeout = 90_000;
  await once(server, 'listening');

  const harm = (how: Harm) => watches.forEach((was, response) => was ?? watches.set(response, how));
  return {
    url: loopbackUrl((server.address() as AddressInfo).port),
    requests,
    counts,
    cutWatches: () => watches.forEach((_, response) => response.destroy()),
    /** The open watches deliver nothing more, and never close. */
    dropWatches: () => harm('dropped'),
    /** Each open watch is cut 100 bytes into its next event. */
    halveWatches: () => harm('halved'),
    stop: () => server.close().closeAllConnections(),
  };
}
