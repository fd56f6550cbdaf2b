// An object as files declare it: a tree in which each field knows where it is written.
import type { FieldPath } from '../model/origin';
import type { FileRole } from '../model/workspace';
import type { YamlDocument } from '../parse/manifests';
import { isObject, listOf, objectOf, stringOf } from '../util/json';

/** One document of a file. */
export interface Declaration {
  file: string;
  role: FileRole;
  /** Of the whole file. */
  text: string;
  document: YamlDocument;
  /** The document's value, if the file had this text. */
  reread(text: string): unknown;
}

export interface Site {
  declaration: Declaration;
  path: FieldPath;
}

export type Scalar = string | number | boolean | null;

/** With no `value`, `keys` or `items`, it is not known without running Helm. */
export interface Field {
  site?: Site;
  value?: Scalar;
  keys?: ReadonlyMap<string, Field>;
  items?: readonly Field[];
  /** The pieces of a text, such as an image's repository, a colon and its tag. */
  parts?: readonly Field[];
  /** The line of a template that brings it in. */
  via?: Site;
  /** It hides a value of a lower layer, which removing it would bring back. */
  overrides?: boolean;
}

const MAX_DEPTH = 40;

export function fieldOf(declaration: Declaration, path: FieldPath = []): Field {
  const build = (value: unknown, at: FieldPath): Field => {
    const site = { declaration, path: at };
    // An alias may refer to its own parent.
    if (at.length > MAX_DEPTH) return { site };
    if (Array.isArray(value)) return { site, items: value.map((item, index) => build(item, [...at, index])) };
    if (!isObject(value)) return { site, value: value as Scalar };
    return { site, keys: new Map(Object.entries(value).map(([key, item]) => [key, build(item, [...at, key])])) };
  };
  return build(valueAt(declaration.document.value, path), path);
}

export function valueAt(root: unknown, path: FieldPath): unknown {
  return path.reduce<unknown>((value, step) => {
    if (Array.isArray(value)) return listOf(value)[Number(step)];
    return isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, root);
}

export function below(field: Field | undefined, ...keys: string[]): Field | undefined {
  return keys.reduce((parent, key) => parent?.keys?.get(key), field);
}

export function textOf(field: Field | undefined): string | undefined {
  return field?.value === undefined || field.value === null ? undefined : `${field.value}`;
}

export function isUnknown({ value, keys, items }: Field): boolean {
  return value === undefined && !keys && !items;
}

export function joined(parts: readonly Field[], site: Site | undefined): Field {
  const isKnown = parts.every(({ value }) => value !== undefined);
  return { site, parts, value: isKnown ? parts.map((part) => textOf(part) ?? '').join('') : undefined };
}

/** The keys by which Kubernetes merges lists. Two mounts may share a name, and a port need have none. */
const MERGE_KEYS = ['mountPath', 'containerPort', 'port', 'name'];

/** As Helm merges values, or with `strategic` as Kustomize applies a patch. A null removes a field. */
export function merged(base: Field | undefined, over: Field, how: 'values' | 'strategic'): Field {
  if (!base) return over;
  if (base.keys && over.keys && textOf(below(over, '$patch')) !== 'replace') {
    const keys = new Map(base.keys);
    for (const [key, field] of over.keys) {
      if (field.value === null || isDeletion(field)) keys.delete(key);
      else keys.set(key, merged(keys.get(key), field, how));
    }
    return { site: over.site, keys, overrides: true };
  }
  const { items: additions = [] } = over;
  const key = MERGE_KEYS.find((each) => additions.length > 0 && additions.every((item) => below(item, each)));
  if (how === 'values' || !base.items || !key) return { ...over, overrides: true };
  const items = [...base.items];
  for (const item of additions) {
    const index = items.findIndex((each) => textOf(below(each, key)) === textOf(below(item, key)));
    const replacement = isDeletion(item) ? [] : [merged(items[index], item, how)];
    items.splice(index < 0 ? items.length : index, 1, ...replacement);
  }
  return { site: over.site, items, overrides: true };
}

function isDeletion(field: Field): boolean {
  return textOf(below(field, '$patch')) === 'delete';
}

/** A copy in which `change` has replaced or removed the field. `inserts` makes room in a list, as JSON Patch's `add`. */
export function changedAt(
  field: Field,
  [step, ...rest]: readonly string[],
  change: (old: Field | undefined) => Field | undefined,
  inserts = false,
): Field {
  if (step === undefined) return change(field) ?? field;
  const next = (old: Field | undefined): Field | undefined =>
    rest.length === 0 ? change(old) : old && changedAt(old, rest, change, inserts);
  if (field.items) {
    const index = step === '-' ? field.items.length : Number(step);
    if (!Number.isInteger(index)) return field;
    const isNew = inserts && rest.length === 0;
    const item = next(isNew ? undefined : field.items[index]);
    return { ...field, items: field.items.toSpliced(index, isNew ? 0 : 1, ...(item ? [item] : [])) };
  }
  const keys = new Map(field.keys);
  const child = next(keys.get(step));
  if (child) keys.set(step, child);
  else keys.delete(step);
  return { ...field, keys };
}

/** Where the item of one list is in another, or -1. It goes by its name, since a patch or a webhook shifts the others. */
export function counterpart(from: readonly unknown[], index: number, to: readonly unknown[]): number {
  const name = from[index];
  if (name === undefined) return index < to.length && (from.length === 0 || to[index] === undefined) ? index : -1;
  const nth = from.slice(0, index).filter((each) => each === name).length;
  const found = to.flatMap((each, place) => (each === name ? place : []))[nth];
  return found ?? (index < to.length && to[index] === undefined ? index : -1);
}

export function namesIn(list: unknown): (string | undefined)[] {
  return listOf(list).map((item) => stringOf(objectOf(item).name));
}

/** The child of a declared field that stands for a child of the live one. */
export function childOf(field: Field, live: unknown, step: string | number): Field | undefined {
  if (typeof step === 'string') return field.keys?.get(step);
  const names = field.items?.map((item) => textOf(below(item, 'name'))) ?? [];
  return field.items?.[counterpart(namesIn(live), step, names)];
}

/** Goes as far along a path of the live object as the files do. `rest` is what they leave out. */
export function descend(root: Field, live: unknown, path: FieldPath): { field: Field; rest: FieldPath } {
  let field = root;
  for (const [depth, step] of path.entries()) {
    const child = childOf(field, valueAt(live, path.slice(0, depth)), step);
    if (!child) return { field, rest: path.slice(depth) };
    field = { ...child, via: child.via ?? field.via };
  }
  return { field, rest: [] };
}
