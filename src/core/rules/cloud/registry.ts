import type { Rule } from '../rule';
import { identityDenied } from './identity-denied';

export const CLOUD_RULES: readonly Rule[] = [identityDenied];
