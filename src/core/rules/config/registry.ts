import type { Rule } from '../rule';
import { missingConfigMap } from './missing-configmap';
import { missingKey } from './missing-key';
import { missingSecret } from './missing-secret';
import { secretSyncFailed } from './secret-sync-failed';
import { serviceLinkCollision } from './service-link-collision';

export const CONFIG_RULES: readonly Rule[] = [
  missingConfigMap,
  missingKey,
  missingSecret,
  secretSyncFailed,
  serviceLinkCollision,
];
