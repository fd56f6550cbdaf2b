import type { Rule } from '../rule';
import { aborted } from './aborted';
import { notObserved } from './not-observed';
import { paused } from './paused';
import { scaledToZero } from './scaled-to-zero';
import { stalled } from './stalled';
import { statefulSetStuck } from './statefulset-stuck';
import { stuckTerminating } from './stuck-terminating';

export const ROLLOUT_RULES: readonly Rule[] = [
  aborted,
  notObserved,
  paused,
  scaledToZero,
  stalled,
  statefulSetStuck,
  stuckTerminating,
];
