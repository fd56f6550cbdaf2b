import type { Facts, Message, PodFacts, Section } from './facts';
import type { TextOrigin } from './origin';
import type { ObjectRef } from './ref';
import type { ProbeRecord, StreamRecord } from './stream';

/** Whether one kind was listed whole. A kind without an entry is unknown, which is never the same as empty. */
export interface Coverage {
  kind: string;
  /** Absent for the whole cluster. */
  namespace?: string;
  state: 'complete' | 'denied' | 'failed';
  why?: string;
}

/** Something that is too costly to watch, and is fetched only when a rule asks. */
export type EvidenceRequest =
  | { type: 'log'; pod: ObjectRef; container: string; previous: boolean; run: string }
  | { type: 'secret-names'; namespace: string }
  | { type: 'node-pods'; node: string }
  /** Of a kind, or in a namespace, that is not watched. */
  | { type: 'list'; kind: string; namespace?: string };

export type EvidenceResult =
  /** A pasted log says where each line stands, and may not say which container wrote it: that is then empty. */
  | { type: 'log'; pod: ObjectRef; container: string; lines: readonly string[]; origins?: readonly TextOrigin[] }
  | { type: 'secret-names'; namespace: string; names: readonly string[] }
  | { type: 'node-pods'; node: string; pods: readonly PodFacts[] }
  | { type: 'list'; kind: string; namespace?: string; facts: readonly Facts[] };

/** The same for a need and for its answer. */
export function topicKey(topic: EvidenceRequest | EvidenceResult): string {
  switch (topic.type) {
    case 'log':
      return logKey(topic.pod, topic.container);
    case 'secret-names':
      return `secret-names/${topic.namespace}`;
    case 'node-pods':
      return `node-pods/${topic.node}`;
    case 'list':
      return `list/${topic.kind}/${topic.namespace ?? ''}`;
  }
}

export function logKey(pod: ObjectRef, container: string): string {
  return `log/${pod.namespace ?? ''}/${pod.name}/${container}`;
}

/** A need that could not be met. */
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
  facts: readonly Facts[];
  /** Messages that belong to no object's status or event, such as a client's errors. */
  messages: readonly Message[];
  coverage: readonly Coverage[];
  answers: readonly EvidenceResult[];
  unanswered: readonly Unanswered[];
  /** The explorer's own watches. */
  streams: readonly StreamRecord[];
  probes: readonly ProbeRecord[];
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
