import type { ObjectRef } from './ref';

/** Keys and indexes from an object's root to one of its fields. */
export type FieldPath = readonly (string | number)[];

/** Where an observation came from, so that evidence can lead back to it. Lines count from 1. */
export type Origin =
  | { type: 'field'; object: ObjectRef; path: FieldPath }
  | { type: 'log'; pod: ObjectRef; container: string; line: number }
  | { type: 'text'; line: number }
  | { type: 'stream'; id: string }
  | { type: 'request'; url: string };
