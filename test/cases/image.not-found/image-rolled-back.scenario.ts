import { deployment } from '../../harness/manifests';
import { awaitEvent, LOOKS_BACK } from '../../harness/scenarios/support/past';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.rollOut(deployment('catalog'));
    await stage.kubectl('set', 'image', 'deployment/catalog', `app=${stage.lab.registry}/shop/catalog:7`);
    await awaitEvent(stage, /Failed to pull image/);
    await stage.kubectl('rollout', 'undo', 'deployment/catalog');
  },
  findings: ['info image.not-found Deployment/catalog'],
  says: [/^Over since revision 2 was rolled back.*catalog:7 does not exist/],
  ...LOOKS_BACK,
} satisfies Scenario;
