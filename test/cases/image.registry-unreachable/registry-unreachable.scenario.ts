import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.rollOut(deployment('gallery'));
    await stage.kubectl('set', 'image', 'deployment/gallery', 'app=127.0.0.1:1/shop/gallery:2');
  },
  findings: stalling('image.registry-unreachable', 'gallery'),
  says: [/127\.0\.0\.1:1 cannot be reached from the node: it refuses the connection/],
  fixedByCommand: true,
} satisfies Scenario;
