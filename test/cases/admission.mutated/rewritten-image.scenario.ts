import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { removeWebhook, startWebhook } from '../../harness/scenarios/support/webhook';

export default {
  async setUp(stage) {
    const value = `${stage.lab.registry}/mirror/app:1`;
    await startWebhook(stage, 'mirror.example.com', [{ op: 'replace', path: '/spec/containers/0/image', value }]);
    await stage.apply(deployment('orders'));
  },
  tearDown: removeWebhook,
  findings: [
    'error admission.mutated Deployment/orders',
    '→ error image.not-found Deployment/orders',
    '→ → error rollout.stalled Deployment/orders',
  ],
  says: [/webhook mirror\.example\.com rewrote lab\.local\/app:1 to /],
  pasted: { describe: ['error image.not-found Deployment/orders', '→ error rollout.stalled Deployment/orders'] },
} satisfies Scenario;
