import type { Rule } from '../rule';
import { flapping } from './flapping';
import { livenessKills } from './liveness-kills';
import { readinessFailing } from './readiness-failing';
import { readinessGate } from './readiness-gate';
import { wrongPort } from './wrong-port';
import { wrongProtocol } from './wrong-protocol';

export const PROBE_RULES: readonly Rule[] = [
  livenessKills,
  readinessFailing,
  wrongPort,
  wrongProtocol,
  readinessGate,
  flapping,
];
