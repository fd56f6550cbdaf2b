import type { Rule } from '../rule';
import { atMax } from './at-max';
import { noMetrics } from './no-metrics';
import { noNode } from './no-node';

export const AUTOSCALE_RULES: readonly Rule[] = [noMetrics, atMax, noNode];
