import type { Finding } from './finding';
import type { ObjectRef } from './ref';
import type { TimelineEntry } from './timeline';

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
