import * as v from 'valibot';
import { listOf, objectOf, objectsOf, stringOf, stringsOf } from '../util/json';
import { stringsSchema, type EvidenceSource } from './source';

type Topic = { type: 'secret-names'; namespace: string };
/** `isRoutine`: nothing is known to lack a Secret. */
type Request = Topic & { isRoutine?: boolean };
type Names = Topic & { names: readonly string[] };

declare module '../model/observations' {
  interface EvidenceTypes {
    'secret-names': { request: Request; raw: Names; result: Names };
  }
}

/** Which Secrets a namespace has. */
export const secretNames: EvidenceSource<'secret-names'> = {
  key: ({ namespace }) => `secret-names/${namespace}`,
  permission: ({ namespace }) => ({ verb: 'list', resource: 'secrets', namespace }),
  async fetch(request, api) {
    // As a table without objects: even a Secret's metadata can hold its values, in an annotation.
    const table = await api.json({
      kind: { group: '', plural: 'secrets' },
      namespace: request.namespace,
      query: { includeObject: 'None', limit: 5000 },
      accept: 'application/json;as=Table;v=v1;g=meta.k8s.io',
    });
    if (table.kind !== 'Table') throw new Error('the server does not list names alone');
    if (stringOf(objectOf(table.metadata).continue)) throw new Error('there are more than 5,000');
    return {
      type: request.type,
      namespace: request.namespace,
      names: stringsOf(objectsOf(table.rows).map(({ cells }) => listOf(cells)[0])),
    };
  },
  schema: v.object({ type: v.literal('secret-names'), namespace: v.string(), names: stringsSchema }),
  summarize: (names) => names,
  gap: ({ namespace }, why) => `Could not list the names of Secrets in ${namespace}: ${why}`,
  refreshMs: 10_000,
};
