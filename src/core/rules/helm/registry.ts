import type { Rule } from '../rule';
import { hookFailed } from './hook-failed';
import { releaseFailed } from './release-failed';
import { releasePending } from './release-pending';

export const HELM_RULES: readonly Rule[] = [hookFailed, releaseFailed, releasePending];
