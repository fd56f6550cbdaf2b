// The client's types check the name of each field that is read. They promise nothing about a value: objects also come
// from pastes and recordings, so every value still goes through a reader such as `stringOf`.
import type { V1Condition, V1DeploymentCondition, V1ObjectMeta } from '@kubernetes/client-node';
import { objectOf, objectsOf } from '../util/json';

/** A type of the client as JSON has it: dates are strings, `_from` is `from`, and any field may be left out. */
export type Wire<T> = T extends Date
  ? string
  : T extends readonly (infer Item)[]
    ? readonly Wire<Item>[]
    : T extends object
      ? { [Key in keyof T as Key extends `_${infer Name}` ? Name : Key]?: Wire<T[Key]> }
      : T;

/** What the objects of every kind have, or may have by convention. */
export type AnyObject = Wire<{
  apiVersion: string;
  kind: string;
  /** `distilManagedFields` adds the last two. */
  metadata: V1ObjectMeta & { writtenBy: string; changedAt: Date };
  status: { observedGeneration: number; conditions: (V1Condition & V1DeploymentCondition)[] };
}>;

/** `objectOf`, keeping the names of the fields. */
export const fieldsOf = objectOf as <T extends object>(value: T | undefined) => T;

/** `objectsOf`, keeping the names of the fields. */
export const itemsOf = objectsOf as <T extends object>(value: readonly T[] | undefined) => T[];
