import type { EntryType } from '../core/model/timeline';

/** Places on the axis are in percent. */
export interface EntryView {
  id: string;
  type: EntryType;
  from: number;
  to?: number;
  time: string;
  subject?: string;
  text: string;
  isFailure?: boolean;
  mark?: 'first-failure' | 'change-before';
}

export interface TimelineView {
  ticks: { at: number; label: string }[];
  /** Those that have entries. */
  lanes: { type: EntryType; label: string }[];
  /** The oldest first. */
  entries: EntryView[];
  /** How the first failure stands to the change before it. */
  lead?: string;
  /** How far back the evidence goes. */
  reach: string;
}
