// How a declared object differs from the live one.
import { pathKey, type FieldPath } from '../model/origin';
import type { LiveObject } from '../model/workspace';
import { MASK } from '../redact/known';
import { isObject, listOf, objectOf } from '../util/json';
import { parseMilli } from '../util/quantity';
import { childOf, isUnknown, valueAt, type Field, type Scalar } from './fields';

/** Keys of paths. */
export interface Comparison {
  same: string[];
  /** The files set them to something else. */
  conflicts: string[];
  /** The files do not set them. Most are the server's defaults. */
  unset: string[];
}

/** Some masks are numbered. */
export function isMasked(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(MASK.slice(0, -1));
}

export function startsWith(path: FieldPath, prefix: FieldPath): boolean {
  return prefix.every((step, depth) => path[depth] === step);
}

/** The server writes `0.5` CPUs as `500m`. */
export function isSameValue(declared: Scalar | undefined, live: unknown, path: FieldPath): boolean {
  if (typeof live !== 'string' && typeof live !== 'number' && typeof live !== 'boolean') return false;
  if (`${declared}` === `${live}`) return true;
  const amount = /\/(?:resources|hard|emptyDir)\//.test(pathKey(path)) ? parseMilli(`${live}`) : undefined;
  return amount !== undefined && amount === parseMilli(`${declared}`);
}

/** `field` is what the files have at `path`. */
export function compare(field: Field, { fields, templatePath }: LiveObject, path: FieldPath = []): Comparison {
  const result: Comparison = { same: [], conflicts: [], unset: [] };
  const visit = (declared: Field | undefined, live: unknown, at: FieldPath): void => {
    if (declared && isUnknown(declared)) return;
    if (live === undefined || live === null) {
      // A template's conditions are not all known, so its field may never have been rendered.
      const isKnown = templatePath && startsWith(at, templatePath) && declared?.site?.declaration.role !== 'template';
      if (declared && isKnown && isSet(declared)) result.conflicts.push(pathKey(at));
    } else if (Array.isArray(live)) {
      const twins = live.map((_, index) => declared && childOf(declared, live, index));
      twins.forEach((twin, index) => visit(twin, listOf(live)[index], [...at, index]));
      for (const extra of declared?.items?.filter((item) => !twins.includes(item)) ?? [])
        visit(extra, undefined, [...at, '+']);
    } else if (isObject(live)) {
      for (const key of new Set([...Object.keys(live), ...(declared?.keys?.keys() ?? [])]))
        visit(declared?.keys?.get(key), objectOf(live)[key], [...at, key]);
    } else if (!declared || declared.value === null) result.unset.push(pathKey(at));
    else if (!isMasked(live)) result[isSameValue(declared.value, live, at) ? 'same' : 'conflicts'].push(pathKey(at));
  };
  visit(field, valueAt(fields, path), path);
  return result;
}

/** The server drops what is false, zero or empty. */
function isSet(field: Field): boolean {
  return scalarsIn(field).some(Boolean);
}

export function scalarsIn({ value, keys, items }: Field): Scalar[] {
  return value === undefined ? [...(keys?.values() ?? items ?? [])].flatMap(scalarsIn) : [value];
}

/** A pipeline sets the image and an autoscaler the replicas, so a file that differs in those may still be the source. */
export function resembles({ same, conflicts }: Comparison): boolean {
  return same.length > 0 && conflicts.every((key) => key === 'spec/replicas' || key.endsWith('/image'));
}
