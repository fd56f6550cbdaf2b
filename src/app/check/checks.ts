import type { CheckCalls } from '../../protocol/check';
import type { Assessment } from '../views/assessment';

/** The editor's checks of manifests. */
export class Checks implements CheckCalls {
  constructor(readonly loaded: () => Promise<Assessment>) {}
}
