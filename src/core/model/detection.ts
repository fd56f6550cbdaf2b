import type { Section } from './facts';
import type { Finding } from './finding';
import type { EvidenceRequest } from './observations';
import type { Tier } from './ranking';
import type { ObjectRef } from './ref';

/** One detection of a cause. The engine merges those that are alike into a finding. */
export interface Detection extends Omit<Finding, 'id' | 'cause' | 'subject' | 'pods' | 'causedBy' | 'alsoAt'> {
  /** The pod, ReplicaSet or workload that shows the fault; null when the input does not say. */
  subject: ObjectRef | null;
  /** Keeps apart two faults of one cause in one container, such as two missing Secrets. */
  variant?: string;
  /** For a symptom of a whole workload: the pods whose faults can bring it about. */
  dependsOn?: readonly ObjectRef[];
  /** Other objects that the subject needs, such as its node or a Service that it calls. Their faults can explain it. */
  reliesOn?: readonly ObjectRef[];
  /** Other objects that this fault reaches, such as a node's pods. It can explain their faults. */
  affects?: readonly ObjectRef[];
  /** The output that shows it. Findings without a subject are related if one program's output shows both. */
  output?: Section;
  /** In place of the rule's. */
  tier?: Tier;
  /** Not a fault by itself: reported only if another finding explains it. */
  onlyAsEffect?: boolean;
  /** A vague reading of its first evidence, dropped if a detection that is no fallback cites the same message. */
  isFallback?: boolean;
  /** It names no cause, and is dropped if another finding may be about the same failure. */
  isLastResort?: boolean;
  /** The proof is an error message, which lapses if an `info` finding says that the cause is gone or going. */
  suppressible?: boolean;
  /** Its fixes that are changes also serve its root cause, which is where a reader looks for them. */
  lendsFixes?: boolean;
  /** What changes once a cause is linked, which tells the rest better. */
  asEffect?: Partial<Pick<Finding, 'evidence' | 'severity' | 'certainty'>>;
}

/** The part of a detection that a rule words itself, and any other field that it overrides. */
export type DetectionDetails = Pick<Detection, 'brief' | 'summary' | 'fixes'> & Partial<Detection>;

/** Asks for more, on behalf of an object. The rule runs again once the answer is in, or without it. */
export type RequestEvidence = (need: EvidenceRequest, about: ObjectRef) => void;
