import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.rollOut(deployment('web'));
    await stage.kubectl('create', 'pdb', 'web', '--selector=app=web', '--min-available=1');
  },
  findings: ['info node.drain-blocked PodDisruptionBudget/web'],
  says: [/1 of 1 pods are healthy, and it needs 1/],
} satisfies Scenario;
