import type { CauseId } from '../model/cause';
import type { Detection, RequestEvidence } from '../model/detection';
import type { Evidence, Finding } from '../model/finding';
import type { Tier } from '../model/ranking';
import type { World } from '../world/world';

/** A pure function from observations to detections of one cause. */
export interface Rule {
  cause: CauseId;
  /** Its entry in the reference of causes, in Markdown: when it is reported, and what it is not for. */
  about?: { when: string; notFor?: string; isSymptom?: boolean };
  /** What this cause can bring about. A link also needs related subjects. */
  explains?: readonly CauseId[];
  /** It is an effect of whatever keeps the pods that it `reliesOn`, of other workloads, from serving. */
  followsOutage?: boolean;
  /** It says only that something fails, so it is an effect of any error of its subject or of what that `reliesOn`. */
  followsAnyFault?: boolean;
  /** Vaguer names for the same failure of the same container, which this one makes redundant. */
  replaces?: readonly CauseId[];
  /** It undoes changes to the pod template, so its effects in that workload offer no fix of their own. */
  overridesTemplate?: boolean;
  /** Orders root causes that nothing links. */
  tier?: Tier;
  detect(world: World, request: RequestEvidence): Iterable<Detection>;
  /** For a change that only the finished chain can clear or convict. It runs on each chain, root first. */
  trace?(world: World, request: RequestEvidence, chain: readonly Finding[]): Trace | undefined;
}

/** The root's cause, or else a change that is only worth a mention in the root's evidence. */
export interface Trace {
  cause?: Detection;
  lead?: readonly Evidence[];
  toSettle?: string;
}
