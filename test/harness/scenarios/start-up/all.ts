import type { Scenario } from '../support/scenario';
import { limitRange, missingServiceAccount, podSecurity } from './admission';
import { execFormat, registryUnreachable } from './images';
import { missingConfigMap, missingKey, missingSecretKey } from './references';
import { paused, statefulSetStuck } from './rollouts';

export const startUpScenarios: Record<string, Scenario> = {
  'exec-format': execFormat,
  'limit-range': limitRange,
  'missing-configmap': missingConfigMap,
  'missing-key': missingKey,
  'missing-secret-key': missingSecretKey,
  'missing-service-account': missingServiceAccount,
  paused,
  'pod-security': podSecurity,
  'registry-unreachable': registryUnreachable,
  'statefulset-stuck': statefulSetStuck,
};
