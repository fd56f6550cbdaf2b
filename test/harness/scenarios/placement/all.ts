import type { Scenario } from '../support/scenario';
import { antiAffinity, hostPort, nodeSelector, noScheduler, topologySpread } from './scheduling';
import { missingClaim, mountFailed, unboundClaim } from './volumes';

export const placementScenarios: Record<string, Scenario> = {
  'anti-affinity': antiAffinity,
  'host-port': hostPort,
  'missing-claim': missingClaim,
  'mount-failed': mountFailed,
  'no-scheduler': noScheduler,
  'node-selector': nodeSelector,
  'topology-spread': topologySpread,
  'unbound-claim': unboundClaim,
};
