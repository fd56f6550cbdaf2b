import type { Scenario } from '../../harness/scenarios/support/scenario';
import { server, service } from '../../harness/scenarios/support/services';

const OF_ANY_AGE = ['warning service.load-balancer-pending Service/edge'];

export default {
  async setUp(stage) {
    await stage.rollOut(server('edge'));
    await stage.apply(service('edge', { type: 'LoadBalancer' }));
  },
  findings: ['info service.load-balancer-pending Service/edge'],
  // None of them gives its age.
  pasted: { describe: OF_ANY_AGE, yaml: OF_ANY_AGE, json: OF_ANY_AGE },
} satisfies Scenario;
