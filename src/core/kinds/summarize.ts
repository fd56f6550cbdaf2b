import type { Facts } from '../model/facts';
import { groupOf } from '../model/kinds';
import type { ObjectRef } from '../model/ref';
import { fieldsOf, itemsOf, type AnyObject } from '../model/wire';
import { stringOf, stringsOf, timeOf, type JsonObject } from '../util/json';
import { summarizeByConventions } from './generic';
import { definitionOf, qualifiedKind } from './index';
import { namedRef, type Identity } from './shared/metadata';

/** Reduces an object to what rules and rows read. Undefined for one that nothing reads. */
export function summarize(raw: JsonObject): Facts | undefined {
  const ref = refOf(raw);
  return ref && (definitionOf(ref.kind)?.summarize ?? summarizeByConventions)(raw, identityOf(raw, ref), kindOf);
}

export function refOf(raw: AnyObject): ObjectRef | undefined {
  const metadata = fieldsOf(raw.metadata);
  return withGroup(namedRef(kindOf(raw), metadata.name, metadata.namespace), raw);
}

function withGroup(ref: ObjectRef | undefined, { apiVersion }: AnyObject): ObjectRef | undefined {
  const group = ref && !definitionOf(ref.kind) && groupOf(stringOf(apiVersion) ?? '');
  return group ? { ...ref, group } : ref;
}

/** Of an object, or of a reference to one. */
export function kindOf({ kind, apiVersion }: AnyObject): string | undefined {
  return typeof kind === 'string' ? qualifiedKind(kind, stringOf(apiVersion)) : undefined;
}

function identityOf(raw: AnyObject, ref: ObjectRef): Identity {
  const metadata = fieldsOf(raw.metadata);
  const controller = itemsOf(metadata.ownerReferences).find((owner) => owner.controller === true);
  const owner = controller && withGroup(namedRef(kindOf(controller), controller.name, ref.namespace), controller);
  return {
    ref,
    uid: stringOf(metadata.uid),
    // A static pod names its node as its controller, but the node is no rollout.
    owner: owner?.kind === 'Node' ? undefined : owner,
    createdAt: timeOf(metadata.creationTimestamp),
    deletedAt: timeOf(metadata.deletionTimestamp),
    finalizers: metadata.deletionTimestamp ? stringsOf(metadata.finalizers) : undefined,
  };
}
