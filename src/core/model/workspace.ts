// What joins a cluster to the workspace. Live values are masked, and a file's values are not here at all.
import type { FieldPath, TextRange } from './origin';
import type { ObjectRef } from './ref';

export interface LiveObject {
  ref: ObjectRef;
  /** Those that its summary keeps, in the API's form. */
  fields: Record<string, unknown>;
  /** Of its pod template. Only below it is a field that is not in `fields` known to be unset. */
  templatePath?: FieldPath;
  /** The name of the Helm release that installed it. */
  release?: string;
  /** Helm, Argo CD, Flux or an operator would revert a change in the cluster. */
  isManaged: boolean;
}

/** A field that a finding blames. */
export interface FaultyField {
  object: ObjectRef;
  /** Its indexes are those of the live object. */
  path: FieldPath;
  /** Its last good value. It tells which part is at fault, where a value is made of several. */
  before?: string;
  /** The finding's own words, to check a file against where the live value is not kept. */
  quote: string;
}

/** Without a `value`, the field is removed. */
export interface FieldChange {
  object: ObjectRef;
  path: FieldPath;
  value?: unknown;
}

export type FileRole = 'manifest' | 'base' | 'patch' | 'kustomization' | 'values' | 'template';

export interface FileRange {
  file: string;
  range: TextRange;
}

/** Where a live field is set. */
export interface Place extends FileRange {
  role: FileRole;
  /** `resources.limits.memory`. */
  label: string;
  /** Of the file's value with the live one. */
  agreement: 'same' | 'differs' | 'unknown';
  /** The template's line, for a place in the values. */
  via?: FileRange;
}

export function isYamlFile(path: string): boolean {
  return /\.ya?ml$/.test(path);
}
