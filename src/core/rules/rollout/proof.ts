import type { Detection } from '../../model/detection';
import type { Evidence } from '../../model/finding';

/** Shows that it is stuck, with no help from another rule. */
export interface Proof extends Partial<
  Pick<Detection, 'severity' | 'certainty' | 'since' | 'toSettle' | 'suppressible'>
> {
  brief: string;
  evidence: Evidence;
}
