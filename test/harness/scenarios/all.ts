import { configEdit } from './config-edit';
import { crash } from './crash';
import { failedJob } from './failed-job';
import { healthy } from './healthy';
import { imageNotFound } from './image-not-found';
import { insufficientResources } from './insufficient-resources';
import { livenessKills } from './liveness-kills';
import { missingSecret } from './missing-secret';
import { missingSecretVolume } from './missing-secret-volume';
import { oomKilled } from './oom-killed';
import { pastDeadline } from './past-deadline';
import { placementScenarios } from './placement/all';
import { startUpScenarios } from './start-up/all';
import { runningScenarios } from './running/all';
import { connectionScenarios } from './connections/all';
import { quota } from './quota';
import type { Scenario } from './support/scenario';
import { wrongPodSubnet } from './wrong-pod-subnet';

/** By the name of the namespace that each is tested in. */
export const scenarios: Record<string, Scenario> = {
  'config-edit': configEdit,
  crash,
  'failed-job': failedJob,
  healthy,
  'image-not-found': imageNotFound,
  'insufficient-resources': insufficientResources,
  'liveness-kills': livenessKills,
  'missing-secret': missingSecret,
  'missing-secret-volume': missingSecretVolume,
  'oom-killed': oomKilled,
  'past-deadline': pastDeadline,
  quota,
  ...connectionScenarios,
  ...runningScenarios,
  ...startUpScenarios,
  ...placementScenarios,
  'wrong-pod-subnet': wrongPodSubnet,
};
