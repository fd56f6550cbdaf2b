import { ADMISSION_RULES } from './admission/registry';
import { API_RULES } from './api/registry';
import { AUTOSCALE_RULES } from './autoscale/registry';
import { APPLY_RULES } from './apply/registry';
import { CERT_RULES } from './cert/registry';
import { CLOUD_RULES } from './cloud/registry';
import { CONFIG_RULES } from './config/registry';
import { CONTAINER_RULES } from './container/registry';
import { GITOPS_RULES } from './gitops/registry';
import { HELM_RULES } from './helm/registry';
import { IMAGE_RULES } from './image/registry';
import { JOB_RULES } from './job/registry';
import { MESH_RULES } from './mesh/registry';
import { NETWORK_RULES } from './network/registry';
import { NODE_RULES } from './node/registry';
import { OBJECT_RULES } from './object/registry';
import { PROBE_RULES } from './probe/registry';
import { ROLLOUT_RULES } from './rollout/registry';
import { ROUTE_RULES } from './route/registry';
import type { Rule } from './rule';
import { SCHEDULE_RULES } from './schedule/registry';
import { SERVICE_RULES } from './service/registry';
import { STREAM_RULES } from './stream/registry';
import { UNKNOWN_RULES } from './unknown/registry';
import { VOLUME_RULES } from './volume/registry';

/** Every rule. Their order means nothing. */
export const RULES: readonly Rule[] = [
  ...ADMISSION_RULES,
  ...API_RULES,
  ...APPLY_RULES,
  ...CERT_RULES,
  ...CLOUD_RULES,
  ...CONFIG_RULES,
  ...CONTAINER_RULES,
  ...AUTOSCALE_RULES,
  ...GITOPS_RULES,
  ...HELM_RULES,
  ...IMAGE_RULES,
  ...JOB_RULES,
  ...MESH_RULES,
  ...NETWORK_RULES,
  ...NODE_RULES,
  ...OBJECT_RULES,
  ...PROBE_RULES,
  ...ROLLOUT_RULES,
  ...ROUTE_RULES,
  ...SCHEDULE_RULES,
  ...SERVICE_RULES,
  ...STREAM_RULES,
  ...UNKNOWN_RULES,
  ...VOLUME_RULES,
];
