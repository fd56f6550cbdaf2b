import type { Rule } from '../rule';
import { unhealthy } from './unhealthy';

export const OBJECT_RULES: readonly Rule[] = [unhealthy];
