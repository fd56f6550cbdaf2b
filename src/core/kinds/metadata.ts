import type { Condition, Labels, Message, ObjectFacts } from '../model/facts';
import { qualifiedKind } from '../model/kinds';
import type { ObjectRef } from '../model/ref';
import { numberOf, scalarOf, stringOf, stringsOf, timeOf } from '../util/json';
import { fieldsOf, itemsOf, type AnyObject } from './wire';

const ARGO_CD = 'argocd';

export type Identity = Omit<ObjectFacts, 'statusMessages'>;

export function refOf(raw: AnyObject): ObjectRef | undefined {
  const metadata = fieldsOf(raw.metadata);
  return namedRef(kindOf(raw), metadata.name, metadata.namespace);
}

/** Of an object, or of a reference to one. */
export function kindOf({ kind, apiVersion }: AnyObject): string | undefined {
  return typeof kind === 'string' ? qualifiedKind(kind, stringOf(apiVersion)) : undefined;
}

export function namedRef(kindField: unknown, nameField: unknown, namespaceField: unknown): ObjectRef | undefined {
  const kind = stringOf(kindField);
  const name = stringOf(nameField);
  const namespace = stringOf(namespaceField);
  if (!kind || !name) return undefined;
  return namespace ? { kind, namespace, name } : { kind, name };
}

export function identityOf(raw: AnyObject, ref: ObjectRef): Identity {
  const metadata = fieldsOf(raw.metadata);
  const controller = itemsOf(metadata.ownerReferences).find((owner) => owner.controller === true);
  const owner = controller && namedRef(kindOf(controller), controller.name, ref.namespace);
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

/** Undefined only where a text does not show them. */
export function labelsOf(raw: AnyObject): Labels | undefined {
  const { labels, uid } = fieldsOf(raw.metadata);
  if (!labels && !uid) return undefined;
  return Object.fromEntries(
    Object.entries<unknown>(fieldsOf(labels)).map(([key, value]) => [
      key,
      scalarOf(value) ?? (typeof value === 'boolean' ? `${value}` : ''),
    ]),
  );
}

/** Only managedFields, which are not kept, say when an object was written and that Argo CD wrote it. */
export function distilManagedFields({ metadata, status }: AnyObject): void {
  const fields = fieldsOf(metadata);
  if (isWrittenByArgoCd(fields)) fields.writtenBy = ARGO_CD;
  if ((numberOf(fields.generation) ?? 0) <= (numberOf(fieldsOf(status).observedGeneration) ?? Infinity)) return;
  const writes = itemsOf(fields.managedFields).filter(({ subresource }) => subresource !== 'status');
  const latest = stringsOf(writes.map(({ time }) => time))
    .sort()
    .at(-1);
  if (latest) fields.changedAt = latest;
}

export function isWrittenByArgoCd({ managedFields, writtenBy }: NonNullable<AnyObject['metadata']>): boolean {
  return writtenBy === ARGO_CD || itemsOf(managedFields).some(({ manager }) => stringOf(manager)?.startsWith(ARGO_CD));
}

export function conditionsOf(raw: AnyObject): Partial<Record<string, Condition>> {
  const entries = itemsOf(fieldsOf(raw.status).conditions).map((condition, index): [string, Condition] => [
    stringOf(condition.type) ?? '',
    {
      holds: condition.status === 'True',
      isUnknown: condition.status === 'Unknown' || undefined,
      reason: stringOf(condition.reason),
      message: stringOf(condition.message),
      updatedAt: timeOf(condition.lastUpdateTime) ?? timeOf(condition.lastTransitionTime),
      path: ['status', 'conditions', index],
    },
  ]);
  return Object.fromEntries(entries);
}

export function conditionMessage(identity: Identity, condition: Condition): Message {
  return {
    source: 'status',
    subject: identity.ref,
    subjectUid: identity.uid,
    reason: condition.reason,
    text: condition.message ?? condition.reason ?? '',
    firstAt: condition.updatedAt,
    origin: { type: 'field', object: identity.ref, path: condition.path },
  };
}
