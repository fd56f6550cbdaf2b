import { definitionOf } from '../kinds/index';
import { isCustomKind } from '../kinds/served';
import { summarize } from '../kinds/summarize';
import type { Facts } from '../model/facts';
import { pluralKind, type KindInfo } from '../model/kinds';
import type { Coverage } from '../model/observations';
import { append } from '../util/collections';
import { counted, listed } from '../util/format';
import type { JsonObject } from '../util/json';
import { secretNames } from './secret-names';
import type { EvidenceSource } from './source';

type Request = { type: 'list'; kind: string; namespace?: string };

declare module '../model/observations' {
  interface EvidenceTypes {
    list: { request: Request; raw: Request & { objects: JsonObject[] }; result: Request & { facts: readonly Facts[] } };
  }
}

const NAMED_KINDS = 3;

/**
 * The objects of a kind, or of a namespace, that is not watched; of Secrets, only the names. A recording keeps them with
 * its other objects.
 */
export const list: EvidenceSource<'list'> = {
  key: ({ kind, namespace }) => `list/${kind}/${namespace ?? ''}`,
  permission: ({ kind, namespace }) => ({ verb: 'list', resource: pluralOf(kind), namespace }),
  async fetch(request, api, mask) {
    const { kind, namespace } = request;
    if (kind === 'Secret' && namespace) {
      const { names } = await secretNames.fetch({ type: 'secret-names', namespace }, api, mask);
      return { ...request, objects: names.map((name) => ({ apiVersion: 'v1', kind, metadata: { name, namespace } })) };
    }
    const lists = (await api.kindsNamed(kind)).map((info) =>
      api.list({ kind: info, namespace: info.namespaced ? namespace : undefined }, (object) => mask.object(object)),
    );
    return { ...request, objects: (await Promise.all(lists)).flat() };
  },
  summarize: ({ objects, ...request }) => ({ ...request, facts: objects.flatMap((object) => summarize(object) ?? []) }),
  gap: ({ kind, namespace }, why) => listGap({ kind, namespace, state: 'failed', why }),
  refreshMs: 10_000,
};

export function listGap({ kind, namespace, why, state }: Coverage): string {
  return `Could not list ${pluralOf(kind)}${namespace ? ` in ${namespace}` : ''}: ${why ?? state}`;
}

/** Custom kinds that failed alike share a line. */
export function listGaps(coverage: readonly Coverage[]): string[] {
  const failed = coverage.filter(({ state }) => state !== 'complete');
  const custom = new Map<string, string[]>();
  for (const { kind, state, why = state } of failed) {
    // A server's own words name the kind.
    if (isCustomKind(kind)) append(custom, why.replace(/(?<=^HTTP \d+):.*/s, ''), kind);
  }
  return [
    ...failed.filter(({ kind }) => !isCustomKind(kind)).map(listGap),
    ...[...custom].map(([why, kinds]) => {
      const [only, another] = failed.filter(({ kind }) => kinds.includes(kind));
      return only && !another ? listGap(only) : `Could not list ${someOf(kinds)}: ${why}`;
    }),
  ];
}

export function unreadKinds(kinds: readonly KindInfo[]): string[] {
  const names = someOf(kinds.map(({ kind }) => kind));
  return names ? [`Did not list ${names}; diagnose an object by name to read its kind`] : [];
}

export function undiscovered(why: string): string {
  return `Could not ask which custom kinds are served: ${why}`;
}

function someOf(kinds: readonly string[]): string {
  const names = [...new Set(kinds.map(pluralOf))].sort();
  const more = names.splice(NAMED_KINDS).length;
  return listed(more > 0 ? [...names, counted(more, 'more custom kind')] : names);
}

function pluralOf(kind: string): string {
  return definitionOf(kind)?.plural ?? pluralKind(kind).toLowerCase();
}
