import type { Rule } from '../rule';
import { affinity } from './affinity';
import { antiAffinity } from './anti-affinity';
import { cordoned } from './cordoned';
import { gated } from './gated';
import { hostPort } from './host-port';
import { insufficientResources } from './insufficient-resources';
import { noDevice } from './no-device';
import { noScheduler } from './no-scheduler';
import { preempted } from './preempted';
import { taint } from './taint';

export const SCHEDULE_RULES: readonly Rule[] = [
  insufficientResources,
  taint,
  cordoned,
  affinity,
  antiAffinity,
  hostPort,
  noScheduler,
  gated,
  noDevice,
  preempted,
];
