import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.rollOut(deployment('storefront', { replicas: 2 }));
    await stage.kubectl('set', 'image', 'deployment/storefront', `app=${stage.lab.registry}/shop/storefront:2.4.1`);
  },
  findings: ['error image.not-found Deployment/storefront', '→ error rollout.stalled Deployment/storefront'],
  says: [/storefront:2\.4\.1 does not exist/, /not found/],
  fixedByCommand: true,
  demoNamespace: 'shop',
  inE2e: true,
} satisfies Scenario;
