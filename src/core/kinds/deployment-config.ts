import type { KindDefinition } from './definition';
import { deploymentState, replicaCounts, summarizeRevision, summarizeWorkload, type Workload } from './shared/workload';

/** OpenShift's workload. */
export const DEPLOYMENT_CONFIGS: KindDefinition = {
  kind: 'DeploymentConfig',
  group: 'apps.openshift.io',
  plural: 'deploymentconfigs',
  shortName: 'dc',
  namespaced: true,
  load: 'add-on',
  summarize: (raw: Workload, identity) => summarizeWorkload(raw, identity, 'DeploymentConfig', replicaCounts),
  rolloutState: deploymentState,
};

/** A DeploymentConfig's revisions. */
export const REPLICATION_CONTROLLERS: KindDefinition = {
  kind: 'ReplicationController',
  group: '',
  plural: 'replicationcontrollers',
  shortName: 'rc',
  namespaced: true,
  load: 'add-on',
  follows: 'DeploymentConfig',
  summarize: summarizeRevision,
};
