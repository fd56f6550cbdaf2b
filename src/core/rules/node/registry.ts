import type { Rule } from '../rule';
import { notReady } from './not-ready';
import { pressure } from './pressure';
import { runtimeDown } from './runtime-down';

export const NODE_RULES: readonly Rule[] = [notReady, runtimeDown, pressure];
