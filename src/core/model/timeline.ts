import type { Finding } from './finding';
import type { ObjectRef } from './ref';

export const ENTRY_TYPES = [
  'revision',
  'config',
  'helm',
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

/** A finding whose fault is over. */
export type EndedFault = Pick<
  Finding,
  'id' | 'cause' | 'certainty' | 'pods' | 'container' | 'brief' | 'summary' | 'evidence'
> & { subject: ObjectRef; since: number; until: number };

/** What was seen while a cluster was watched, and the cluster itself no longer holds. */
export interface Journal {
  /** When the watching began, or the time of the last entry that was dropped for its age or for room. */
  since: number;
  /** Those of one pod are in order. Its present status is not among them. */
  entries: readonly TimelineEntry[];
  faults: readonly EndedFault[];
}

/** How far "What Happened?" looks back, which is as far as the journal does. */
export const JOURNAL_MS = 6 * 3_600_000;

/** With `mask` applied to all that may quote the cluster. */
export function withWords(fault: EndedFault, mask: (text: string) => string): EndedFault {
  const evidence = fault.evidence.map((each) => ({ ...each, text: mask(each.text) }));
  return { ...fault, brief: mask(fault.brief), summary: mask(fault.summary), evidence };
}
