import type { OtherFacts } from '../model/facts';
import { objectOf, timeOf, type JsonObject } from '../util/json';
import { healthOf } from './conventions/health';
import { referencesIn } from './conventions/references';
import type { KindOf } from './definition';
import type { Identity } from './shared/metadata';

/** For a kind with no file of its own. One that has a file can add its own fields to this. */
export function summarizeByConventions(raw: JsonObject, identity: Identity, kindOf: KindOf): OtherFacts {
  const health = healthOf(raw, identity);
  return {
    type: 'other',
    ...identity,
    statusMessages: health.state === 'failing' && health.message?.text ? [health.message] : [],
    changedAt: timeOf(objectOf(raw.metadata).changedAt),
    fields: {},
    health,
    uses: referencesIn(objectOf(raw.spec), identity.ref.namespace, kindOf),
  };
}
