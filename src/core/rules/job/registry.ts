import type { Rule } from '../rule';
import { neverEnds } from './never-ends';
import { overlap } from './overlap';
import { skipped } from './skipped';

export const JOB_RULES: readonly Rule[] = [neverEnds, overlap, skipped];
