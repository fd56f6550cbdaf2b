import type { Rule } from '../rule';
import { unknownError } from './error';

export const UNKNOWN_RULES: readonly Rule[] = [unknownError];
