import type { ObjectRef } from './ref';

/** Entries of one second are put in this order, in which one leads to the next. */
export const ENTRY_TYPES = [
  'helm',
  'config',
  'revision',
  'scale',
  'exit',
  'readiness',
  'eviction',
  'preemption',
  'warning',
  'node',
  'watch',
] as const;
export type EntryType = (typeof ENTRY_TYPES)[number];

/** Something that happened at a known time, by the cluster's clock. */
export interface TimelineEntry {
  at: number;
  /** The last time, if it happened more than once. */
  until?: number;
  type: EntryType;
  /** Null for a watch of our own. */
  subject: ObjectRef | null;
  /** The subject's controller, which still tells its workload once a pod is gone. */
  owner?: ObjectRef;
  text: string;
  /** For readiness: it was lost. */
  isFailure?: boolean;
}

export interface Timeline {
  /** The oldest first. */
  entries: readonly TimelineEntry[];
  /** How many older ones were left out. */
  omitted: number;
  /** The time at which the entries were read. */
  now: number;
  /** One of the entries: where the reported fault begins, as far as the evidence goes. */
  firstFailure?: TimelineEntry;
  /** One of the entries: the last change before that. It is a lead, and no proven cause. */
  changeBefore?: TimelineEntry;
  /** How far back the evidence goes, in sentences. */
  reach: string;
}
