import { denied, startCaller } from '../../harness/scenarios/support/api-caller';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** Its own role lacks one rule. */
export default {
  async setUp(stage) {
    await stage.kubectl('create', 'role', 'operator', '--verb=get', '--resource=configmaps');
    await stage.kubectl(
      'create',
      'rolebinding',
      'operator',
      '--role=operator',
      `--serviceaccount=${stage.namespace}:operator`,
    );
    await startCaller(stage, 'get deployments');
  },
  ...denied,
  says: [/may not list deployments\.apps in /],
} satisfies Scenario;
