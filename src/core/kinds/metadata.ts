import type { Condition, Labels, Message, ObjectFacts } from '../model/facts';
import { qualifiedKind } from '../model/kinds';
import type { ObjectRef } from '../model/ref';
import { numberOf, objectOf, objectsOf, scalarOf, stringOf, stringsOf, timeOf, type JsonObject } from '../util/json';

const ARGO_CD = 'argocd';

export type Identity = Omit<ObjectFacts, 'statusMessages'>;

export function refOf(raw: JsonObject): ObjectRef | undefined {
  const metadata = objectOf(raw.metadata);
  return namedRef(kindOf(raw), metadata.name, metadata.namespace);
}

/** Of an object, or of a reference to one. */
export function kindOf({ kind, apiVersion }: JsonObject): string | undefined {
  return typeof kind === 'string' ? qualifiedKind(kind, stringOf(apiVersion)) : undefined;
}

export function namedRef(kindField: unknown, nameField: unknown, namespaceField: unknown): ObjectRef | undefined {
  const kind = stringOf(kindField);
  const name = stringOf(nameField);
  const namespace = stringOf(namespaceField);
  if (!kind || !name) return undefined;
  return namespace ? { kind, namespace, name } : { kind, name };
}

export function identityOf(raw: JsonObject, ref: ObjectRef): Identity {
  const metadata = objectOf(raw.metadata);
  const controller = objectsOf(metadata.ownerReferences).find((owner) => owner.controller === true);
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
export function labelsOf(raw: JsonObject): Labels | undefined {
  const { labels, uid } = objectOf(raw.metadata);
  if (!labels && !uid) return undefined;
  return Object.fromEntries(
    Object.entries(objectOf(labels)).map(([key, value]) => [
      key,
      scalarOf(value) ?? (typeof value === 'boolean' ? `${value}` : ''),
    ]),
  );
}

/** Only managedFields, which are not kept, say when an object was written and that Argo CD wrote it. */
export function distilManagedFields({ metadata, status }: JsonObject): void {
  const fields = objectOf(metadata);
  if (isWrittenByArgoCd(fields)) fields.writtenBy = ARGO_CD;
  if ((numberOf(fields.generation) ?? 0) <= (numberOf(objectOf(status).observedGeneration) ?? Infinity)) return;
  const writes = objectsOf(fields.managedFields).filter(({ subresource }) => subresource !== 'status');
  const latest = stringsOf(writes.map(({ time }) => time))
    .sort()
    .at(-1);
  if (latest) fields.changedAt = latest;
}

export function isWrittenByArgoCd({ managedFields, writtenBy }: JsonObject): boolean {
  return (
    writtenBy === ARGO_CD || objectsOf(managedFields).some(({ manager }) => stringOf(manager)?.startsWith(ARGO_CD))
  );
}

export function conditionsOf(raw: JsonObject): Partial<Record<string, Condition>> {
  const entries = objectsOf(objectOf(raw.status).conditions).map((condition, index): [string, Condition] => [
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
