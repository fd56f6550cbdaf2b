import type { ObjectRef } from './ref';

/** Keys and indexes from an object's root to one of its fields. */
export type FieldPath = readonly (string | number)[];

/** A place in a text as it was given. Lines and columns count from 1, in UTF-16 units; `endColumn` is just past it. */
export interface TextRange {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface TextOrigin extends TextRange {
  type: 'text';
  /** Only where several files are read together. */
  file?: string;
}

/** Where an observation came from, so that evidence can lead back to it. Lines count from 1. */
export type Origin =
  | { type: 'field'; object: ObjectRef; path: FieldPath }
  | { type: 'log'; pod: ObjectRef; container: string; line: number }
  | TextOrigin
  | { type: 'stream'; id: string }
  | { type: 'request'; url: string }
  | { type: 'usage' };

export function pathKey(path: FieldPath): string {
  return path.join('/');
}
