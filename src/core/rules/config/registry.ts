import type { Rule } from '../rule';
import { configChanged } from './changed';
import { missingConfigMap } from './missing-configmap';
import { missingKey } from './missing-key';
import { missingSecret } from './missing-secret';
import { secretSyncFailed } from './secret-sync-failed';
import { serviceLinkCollision } from './service-link-collision';
import { configStale } from './stale';

export const CONFIG_RULES: readonly Rule[] = [
  configChanged,
  configStale,
  missingConfigMap,
  missingKey,
  missingSecret,
  secretSyncFailed,
  serviceLinkCollision,
];
