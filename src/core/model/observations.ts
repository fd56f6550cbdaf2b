import type { Facts, Message, Section } from './facts';
import type { ProbeRecord, StreamRecord } from './stream';
import type { Journal } from './journal';

/** Whether one kind was listed whole. A kind without an entry is unknown, which is never the same as empty. */
export interface Coverage {
  kind: string;
  /** Absent for the whole cluster. */
  namespace?: string;
  state: 'complete' | 'denied' | 'failed';
  why?: string;
}

/**
 * Each file in evidence/ adds its types here, under its own `type`: what a rule asks for (`request`), what is fetched and
 * recorded (`raw`), and what the rule is given (`result`).
 */
export interface EvidenceTypes {}

export type EvidenceRequest = EvidenceTypes[keyof EvidenceTypes]['request'];
export type RawEvidence = EvidenceTypes[keyof EvidenceTypes]['raw'];
export type EvidenceResult = EvidenceTypes[keyof EvidenceTypes]['result'];

/** A request for evidence that failed. */
export interface Unanswered {
  topic: string;
  why: string;
}

/** All that the rules may know, whichever input it came from. */
export interface Observations {
  /** By the cluster's clock. A text gets a made-up one, against which only the ages of its objects and events hold. */
  now?: number;
  /** How far that clock is ahead of ours, which times the streams. */
  clockSkewMs?: number;
  /** It is a log or a paste: partial, of no known time, and perhaps of several. */
  isText?: boolean;
  /** The commands that a text shows, those without output too. */
  sections?: readonly Section[];
  /** The kubeconfig context, for commands to name. */
  context?: string;
  /** The file that the user named, if any: contexts of one name abound in other files. */
  kubeconfig?: string;
  /** The user's connection flags, as `--flag=value`, which commands give in place of `context`. Never recorded. */
  flags?: readonly string[];
  facts: readonly Facts[];
  /** Messages that belong to no object's status or event, such as a client's errors. */
  messages: readonly Message[];
  coverage: readonly Coverage[];
  answers: readonly EvidenceResult[];
  unanswered: readonly Unanswered[];
  /** Gaps that belong to no list and no request. */
  unread?: readonly string[];
  /** The explorer's own watches. */
  streams: readonly StreamRecord[];
  probes: readonly ProbeRecord[];
  /** Only where the cluster was being watched. */
  journal?: Journal;
}

export const NOTHING_OBSERVED: Observations = {
  facts: [],
  messages: [],
  coverage: [],
  answers: [],
  unanswered: [],
  streams: [],
  probes: [],
};
