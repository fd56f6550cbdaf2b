import { kindInfo } from '../kinds/index';
import { summarize } from '../kinds/summarize';
import type { Facts } from '../model/facts';
import type { KindInfo } from '../model/kinds';
import type { Coverage } from '../model/observations';
import type { JsonObject } from '../util/json';
import type { EvidenceSource } from './source';

type Request = { type: 'list'; kind: string; namespace?: string };

declare module '../model/observations' {
  interface EvidenceTypes {
    list: { request: Request; raw: Request & { objects: JsonObject[] }; result: Request & { facts: readonly Facts[] } };
  }
}

/** The objects of a kind, or of a namespace, that is not watched. A recording keeps them with its other objects. */
export const list: EvidenceSource<'list'> = {
  key: ({ kind, namespace }) => `list/${kind}/${namespace ?? ''}`,
  permission: ({ kind, namespace }) => ({ verb: 'list', resource: pluralOf(kind), namespace }),
  async fetch(request, api, mask) {
    const collection = { kind: kindInfo(request.kind) as KindInfo, namespace: request.namespace };
    return { ...request, objects: await api.list(collection, (object) => mask.object(object)) };
  },
  summarize: ({ objects, ...request }) => ({ ...request, facts: objects.flatMap((object) => summarize(object) ?? []) }),
  gap: ({ kind, namespace }, why) => listGap({ kind, namespace, state: 'failed', why }),
  refreshMs: 10_000,
};

export function listGap({ kind, namespace, why, state }: Coverage): string {
  return `Could not list ${pluralOf(kind)}${namespace ? ` in ${namespace}` : ''}: ${why ?? state}`;
}

function pluralOf(kind: string): string {
  return kindInfo(kind)?.plural ?? kind;
}
