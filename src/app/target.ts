// Which object `KIND/NAME` means, by what a cluster serves or a recording holds.
import { definitionOf, isAddOn, kindSpelled } from '../core/kinds/index';
import { guessedKind, servedKindSpelled } from '../core/kinds/served';
import { refOf } from '../core/kinds/summarize';
import type { ApiClient } from '../cluster/http/client';
import { discover, type Discovery } from '../cluster/discovery';
import { RequestError } from '../cluster/http/errors';
import type { Recording } from '../cluster/recording/recording-format';
import { InputError } from '../core/model/input-error';
import { pluralKind, type KindInfo } from '../core/model/kinds';
import type { ObjectRef } from '../core/model/ref';

/** The error is for a spelling that only discovery could have told. */
export async function kindInCluster(
  spelling: string,
  client: ApiClient,
  discovery: Discovery,
): Promise<KindInfo | RequestError> {
  const known = kindSpelled(spelling);
  if (known && !(isAddOn(known.kind) && known.group)) return known;
  const served = await discovery.kinds();
  if (served instanceof RequestError) return known ?? served;
  const found = servedKindSpelled(spelling, served) ?? served.find(({ kind }) => kind === known?.kind);
  if (found) return found;
  if (known) throw new InputError(`The cluster does not serve ${pluralKind(known.kind)}`);
  const core = await discover(client, '/api');
  return servedKindSpelled(spelling, core instanceof RequestError ? [] : core) ?? noSuchKind('cluster', spelling);
}

export function kindInRecording(spelling: string, { kinds = [], objects }: Recording): KindInfo {
  const known = kindSpelled(spelling);
  if (known && !isAddOn(known.kind)) return known;
  const refs = objects.flatMap((object) => refOf(object) ?? []);
  const held = [...kinds, ...refs.filter(({ kind }) => !definitionOf(kind)).map(guessedKind)];
  if (known && refs.some(({ kind }) => kind === known.kind)) return known;
  return servedKindSpelled(spelling, held) ?? known ?? noSuchKind('recording', spelling);
}

export function refTo({ kind, group, namespaced }: KindInfo, name: string, namespace: string | undefined): ObjectRef {
  return { kind, ...(group && !definitionOf(kind) && { group }), ...(namespaced && { namespace }), name };
}

/** False for an object of another group whose kind has the target's name, and which would pass for the target. */
export function isNoNamesake(
  target: ObjectRef | undefined,
  other: Pick<ObjectRef, 'kind' | 'group'> | undefined,
): boolean {
  return !target?.group || other?.kind !== target.kind || other.group === target.group;
}

function noSuchKind(where: string, spelling: string): never {
  throw new InputError(`The ${where} has no kind "${spelling}"`);
}
