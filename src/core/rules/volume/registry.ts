import type { Rule } from '../rule';
import { full } from './full';
import { missingClaim } from './missing-claim';
import { mountFailed } from './mount-failed';
import { multiAttach } from './multi-attach';
import { unboundClaim } from './unbound-claim';

export const VOLUME_RULES: readonly Rule[] = [missingClaim, unboundClaim, multiAttach, mountFailed, full];
