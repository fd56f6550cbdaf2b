import type { Condition, Labels, Message, ObjectFacts, OtherFacts } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import { fieldsOf, itemsOf, type AnyObject, type Wire } from '../../model/wire';
import { numberOf, scalarOf, stringOf, stringsOf, timeOf, type JsonObject } from '../../util/json';

const ARGO_CD = 'argocd';

export type Identity = Omit<ObjectFacts, 'statusMessages'>;

export function namedRef(kindField: unknown, nameField: unknown, namespaceField: unknown): ObjectRef | undefined {
  const kind = stringOf(kindField);
  const name = stringOf(nameField);
  const namespace = stringOf(namespaceField);
  if (!kind || !name) return undefined;
  return namespace ? { kind, namespace, name } : { kind, name };
}

/** Undefined only where a text does not show them. */
export function labelsOf(raw: Pick<AnyObject, 'metadata'>): Labels | undefined {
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

/** For a kind that is read so rarely that it needs no summary. */
export function keepWhole<Whole>(raw: JsonObject, identity: Identity): OtherFacts<Whole> {
  return { type: 'other', ...identity, statusMessages: [], fields: raw as Wire<Whole> };
}
