// An object of the input, with what the cluster has said of it.
import type { Evidence, Fix } from '../../model/finding';
import type { KindInfo } from '../../model/kinds';
import type { FieldPath } from '../../model/origin';
import type { ObjectRef } from '../../model/ref';
import { isObject, objectOf, stringOf, type JsonObject } from '../../util/json';
import type { Manifest } from './manifests';

export interface Refusal {
  /** Absent if no answer came. */
  status?: number;
  text: string;
  /** It is of a pod that the object would create. */
  isOfPod?: boolean;
}

export interface Planned {
  manifest: Manifest;
  ref: ObjectRef;
  /** Absent unless the cluster serves it now. */
  kind?: KindInfo;
  /** `unknown` where it could not be read. */
  change: 'create' | 'update' | 'none' | 'unknown';
  /** Its pods would be replaced, or made for the first time. */
  hasNewPods: boolean;
  /** Masked: what the dry run made of it, or else its manifest. */
  after: JsonObject;
  /** Masked: one of its pods, as admission left it. */
  pod?: JsonObject;
  refusals: Refusal[];
  /** Why it, or its pod, had no dry run. */
  untried?: string;
}

/** What a part of Kubernetes would say of an object, in that part's own words, for the rules to read. */
export interface Prediction {
  about: Planned;
  speaker: 'server' | 'kubelet' | 'scheduler' | 'quota' | 'controller';
  text: string;
  /** The workload whose pod it is said of. It is `about`, unless that takes something away from a running workload. */
  podOf?: ObjectRef;
  container?: string;
  /** The fields of the manifest that are at fault. Without them, they follow from the cause. */
  paths?: readonly FieldPath[];
  isGuess?: boolean;
  evidence?: Evidence[];
  fixes?: Fix[];
}

export function fieldAt(object: unknown, path: FieldPath): unknown {
  return path.reduce<unknown>(
    (value, step) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, step)
        ? (value as JsonObject)[step]
        : undefined,
    object,
  );
}

/** The path of every field below a value, parents first. */
export function pathsIn(value: unknown, root: FieldPath = []): FieldPath[] {
  const entries: [string | number, unknown][] = Array.isArray(value)
    ? [...(value as unknown[]).entries()]
    : Object.entries(isObject(value) ? value : {});
  return entries.flatMap(([step, item]) => [[...root, step], ...pathsIn(item, [...root, step])]);
}

export function annotationOf(object: JsonObject, name: string): string {
  return stringOf(objectOf(objectOf(object.metadata).annotations)[name]) ?? '';
}

export function nameOf({ kind, name }: ObjectRef): string {
  return `${kind} ${name}`;
}
