import type { Rule } from '../rule';
import { sourceFailed } from './source-failed';
import { syncFailed } from './sync-failed';

export const GITOPS_RULES: readonly Rule[] = [sourceFailed, syncFailed];
