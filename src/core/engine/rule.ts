import type { Section } from '../model/facts';
import type { CauseId, Finding } from '../model/finding';
import type { Need } from '../model/observations';
import type { ObjectRef } from '../model/ref';
import type { World } from './world';

/** One sighting of a cause. The engine merges those that are alike into a finding. */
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
  precedence?: number;
  /** Not a fault by itself: reported only if another finding explains it. */
  onlyAsEffect?: boolean;
  /** Its proof is a complaint, which lapses if an `info` finding says that the cause is gone or going. */
  canBeExcused?: boolean;
  /** What changes once a cause is linked, which tells the rest better. */
  asEffect?: Partial<Pick<Finding, 'evidence' | 'severity' | 'certainty'>>;
}

/** Asks for more, on behalf of an object. The rule runs again once the answer is in, or without it. */
export type Ask = (need: Need, about: ObjectRef) => void;

/** A pure function from observations to sightings of one cause. */
export interface Rule {
  cause: CauseId;
  /** Its entry in the reference of causes, in Markdown: when it is reported, and what it is not for. */
  about?: { when: string; notFor?: string; isSymptom?: boolean };
  /** What this cause can bring about. A link also needs related subjects. */
  explains?: readonly CauseId[];
  /** It is an effect of whatever keeps the pods that it `reliesOn`, of other workloads, from serving. */
  followsOutage?: boolean;
  /** Vaguer names for the same failure of the same container, which this one makes redundant. */
  replaces?: readonly CauseId[];
  /** Orders unrelated root causes, lowest first: reaching the cluster is below 0, workloads are 0, streams above. */
  precedence?: number;
  detect(world: World, ask: Ask): Iterable<Detection>;
}
