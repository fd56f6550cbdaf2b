import type { Scenario } from '../../harness/scenarios/support/scenario';
import { client, server, service } from '../../harness/scenarios/support/services';

export default {
  async setUp(stage) {
    await stage.apply(service('inventory'));
    await stage.rollOut(server('inventory'));
    await stage.apply(client('basket', 'http://inventroy/'));
  },
  findings: [
    'error service.missing Deployment/basket',
    '→ error container.crash Deployment/basket',
    '→ → error rollout.stalled Deployment/basket',
  ],
  says: [/BACKEND_URL names "inventroy".*the nearest name is "inventory"/],
  fixedByCommand: true,
} satisfies Scenario;
