import { deployment, IMAGE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { addVariable, removeWebhook, startWebhook } from '../../harness/scenarios/support/webhook';

/** What the webhook adds has no part in the crash. */
export default {
  async setUp(stage) {
    const value = { name: 'proxy', image: IMAGE, command: ['sleep', '86400'] };
    const patch = [addVariable('SERVICE_NAME', 'orders'), { op: 'add', path: '/spec/containers/-', value }];
    await startWebhook(stage, 'mesh.example.com', patch);
    const run = 'echo "INFO SERVICE_NAME=$SERVICE_NAME"; echo "FATAL orders: schema 7 is unknown"; exit 1';
    await stage.apply(deployment('orders', { env: { MODE: 'live' }, run }));
  },
  tearDown: removeWebhook,
  findings: ['error container.crash Deployment/orders', '→ error rollout.stalled Deployment/orders'],
} satisfies Scenario;
