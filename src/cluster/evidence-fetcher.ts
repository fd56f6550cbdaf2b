import { setTimeout as sleep } from 'node:timers/promises';
import type { ConfigHistory } from '../core/evidence/config-history';
import type { ApiGet, ApiReader, Masker } from '../core/evidence/source';
import { sourceOf } from '../core/evidence/sources';
import { messageOf } from '../core/model/input-error';
import type { EvidenceRequest, RawEvidence } from '../core/model/observations';
import type { JsonObject } from '../core/util/json';
import { resourcePath, withQuery } from './collection';
import { Discovery } from './discovery';
import type { ApiClient } from './http/client';
import { isDenied } from './http/errors';
import type { RequestSettings } from './http/request';
import { listPages } from './list';

const MAX_LISTED = 5000;
export const DENIED_RETRY_MS = 300_000;

export type Fetched = { raw: RawEvidence } | { gap: string; error: unknown };

/** The one way that evidence is fetched, whether for a watched cluster, a single diagnosis or a probe. */
export class EvidenceFetcher {
  /** By permission: a hundred pods' logs are one resource. */
  private readonly denials = new Map<string, { until: number; error: unknown }>();
  /** The list under way, by permission. Another source that needs it waits, so that a refusal is earned once. */
  private readonly listing = new Map<string, { type: string; done: Promise<unknown> }>();

  constructor(
    private readonly client: ApiClient,
    private readonly masker: Masker,
    private readonly discovery = new Discovery(client),
    private readonly configHistory?: ConfigHistory,
  ) {}

  async fetch(request: EvidenceRequest, signal?: AbortSignal): Promise<Fetched> {
    const needed = sourceOf(request).permission(request);
    const permission = JSON.stringify(needed);
    const earlier = this.listing.get(permission);
    if (earlier && earlier.type !== request.type) await earlier.done;
    const done = this.fetchUnlessDenied(request, permission, signal);
    if (earlier || needed.verb !== 'list') return done;
    this.listing.set(permission, { type: request.type, done });
    return done.finally(() => this.listing.delete(permission));
  }

  forgetDenials(): void {
    this.denials.clear();
  }

  private async fetchUnlessDenied(
    request: EvidenceRequest,
    permission: string,
    signal?: AbortSignal,
  ): Promise<Fetched> {
    const source = sourceOf(request);
    let denial = this.denials.get(permission);
    if (!denial || performance.now() >= denial.until) {
      try {
        const api = { ...readerOf(this.client, this.discovery, signal), configHistory: this.configHistory };
        return { raw: await source.fetch(request, api, this.masker) };
      } catch (error) {
        if (!isDenied(error)) return { gap: source.gap(request, messageOf(error)), error };
        denial = { until: performance.now() + DENIED_RETRY_MS, error };
        this.denials.set(permission, denial);
      }
    }
    return { gap: source.gap(request, 'forbidden'), error: denial.error };
  }
}

function readerOf(client: ApiClient, discovery: Discovery, signal?: AbortSignal): ApiReader {
  const send = async <T>(get: ApiGet, read: (path: string, settings: RequestSettings) => Promise<T>): Promise<T> => {
    const { accept, withinMs } = get;
    const headers = accept ? { accept } : undefined;
    if (!withinMs) return read(pathOf(get), { signal, headers });
    const deadline = AbortSignal.timeout(withinMs);
    try {
      return await read(pathOf(get), { signal: AbortSignal.any([deadline, signal ?? deadline]), headers });
    } catch (error) {
      throw deadline.aborted ? new Error(`no answer within ${withinMs / 1000} s`) : error;
    }
  };
  return {
    text: (get) => send(get, (path, settings) => client.text(path, settings)),
    json: (get) => send(get, (path, settings) => client.json(path, settings)),
    async list(collection, keep) {
      const kept: JsonObject[] = [];
      for await (const { objects } of listPages(client, collection, signal)) {
        if (kept.length + objects.length > MAX_LISTED) throw new Error(`there are more than ${MAX_LISTED}`);
        kept.push(...objects.map(keep));
      }
      return kept;
    },
    kindsNamed: (kind) => discovery.named(kind),
    sleep,
  };
}

function pathOf({ kind, namespace, name, subresource, query }: ApiGet): string {
  const path = resourcePath(kind, namespace, name) + (subresource ? `/${subresource}` : '');
  return query ? withQuery(path, query) : path;
}
