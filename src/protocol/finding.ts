import type { CauseId } from '../core/model/cause';
import type { Certainty, Severity } from '../core/model/finding';
import type { Origin } from '../core/model/origin';

export interface EvidenceView {
  id: string;
  text: string;
  /** `Event`, `Log`; absent on what was inferred. */
  from?: string;
  /** Present if it can be opened. */
  origin?: Origin;
}

export interface FindingView {
  id: string;
  cause: CauseId;
  severity: Severity;
  certainty: Certainty;
  summary: string;
  /** `2 pods · since 14:02:10`. */
  where: string;
  evidence: EvidenceView[];
  toSettle?: string;
  hasEnded?: boolean;
}
