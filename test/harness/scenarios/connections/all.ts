import type { Scenario } from '../support/scenario';
import { deadResolver, refusedLogin, scaledToZero } from './callers';
import { ruleMissing } from './rights';
import { dependencyDown, missingService, portMismatch, selectorMismatch } from './services';

export const connectionScenarios: Record<string, Scenario> = {
  'dead-resolver': deadResolver,
  'refused-login': refusedLogin,
  'rule-missing': ruleMissing,
  'scaled-to-zero': scaledToZero,
  'dependency-down': dependencyDown,
  'missing-service': missingService,
  'service-port-mismatch': portMismatch,
  'service-selector-mismatch': selectorMismatch,
};
