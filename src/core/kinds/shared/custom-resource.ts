// What the definitions of add-ons' kinds share.
import type { Health, ObjectHealth, OtherFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { stringOf, type JsonObject } from '../../util/json';
import type { Signal } from '../conventions/signals';
import type { KindDefinition } from '../definition';
import { summarizeByConventions } from '../generic';
import { namedRef } from './metadata';

/** `refine` gives what the conventions do not tell. */
export function customResource<Summary extends OtherFacts = OtherFacts>(
  apiVersion: string,
  kind: string,
  names: Partial<Pick<KindDefinition, 'plural' | 'shortName' | 'follows' | 'spacedTitles' | 'tellingTitles'>>,
  refine?: (raw: JsonObject, facts: OtherFacts) => Partial<Summary>,
): KindDefinition<Summary> {
  const [group = '', version] = apiVersion.split('/');
  return {
    kind,
    group,
    version,
    plural: `${kind.toLowerCase().replace(/y$/, 'ie')}s`,
    namespaced: !kind.startsWith('Cluster'),
    load: 'add-on',
    ...names,
    summarize(raw, identity, kindOf) {
      const facts = summarizeByConventions(raw, identity, kindOf);
      return { ...facts, ...refine?.(raw, facts) } as Summary;
    },
  };
}

/** In place of the conventions' verdict, or of the field that they would quote. */
export function judged(
  { ref, uid }: OtherFacts,
  state: Health,
  signal?: Pick<Signal, 'name' | 'value' | 'message' | 'path'> & Partial<Signal>,
): { health: ObjectHealth } & Pick<OtherFacts, 'statusMessages'> {
  if (!signal) return { health: { state, hasStatus: true }, statusMessages: [] };
  const { name, value, reason, message: text, path, at: firstAt } = signal;
  const origin = { type: 'field', object: ref, path } as const;
  const message = { source: 'status', subject: ref, subjectUid: uid, reason, text, firstAt, origin } as const;
  return {
    health: { state, hasStatus: true, statement: `${name} is ${value}${reason ? ` (${reason})` : ''}`, message },
    statusMessages: state === 'failing' && text ? [message] : [],
  };
}

/** An object that a spec names, in its own namespace unless the kind has none. */
export function refBeside({ ref }: OtherFacts, kind: unknown, name: unknown, namespace?: unknown): ObjectRef[] {
  const isClusterWide = stringOf(kind)?.startsWith('Cluster');
  return [namedRef(kind, name, isClusterWide ? undefined : (namespace ?? ref.namespace)) ?? []].flat();
}

/** A commit as Git abbreviates it. Flux writes `main@sha1:…`. */
export function shortRevision(revision: unknown): string | undefined {
  return stringOf(revision)?.replace(/(?:sha\d+:)?\b([\da-f]{7})[\da-f]{33,57}\b/g, '$1');
}
