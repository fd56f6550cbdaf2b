import { deployment, IMAGE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { removeWebhook, startWebhook } from '../../harness/scenarios/support/webhook';

const command = ['sh', '-c', 'echo "FATAL no role is set for this workload"; exit 1'];
const withoutTemplate = ['error container.crash Deployment/orders', '→ error rollout.stalled Deployment/orders'];

export default {
  async setUp(stage) {
    const value = { name: 'secrets-agent', image: IMAGE, command };
    await startWebhook(stage, 'agent.example.com', [{ op: 'add', path: '/spec/containers/-', value }]);
    await stage.apply(deployment('orders'));
  },
  tearDown: removeWebhook,
  findings: [
    'error admission.mutated Deployment/orders',
    '→ error container.crash Deployment/orders',
    '→ → error rollout.stalled Deployment/orders',
  ],
  says: [/secrets-agent, which webhook agent\.example\.com added to the pod, crashes: FATAL no role/],
  pasted: { describe: withoutTemplate },
} satisfies Scenario;
