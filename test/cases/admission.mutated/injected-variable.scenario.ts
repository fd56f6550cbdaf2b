import { deployment, SERVE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { addVariable, removeWebhook, startWebhook } from '../../harness/scenarios/support/webhook';

export default {
  async setUp(stage) {
    const patch = [addVariable('REGION', 'eu-west-1'), addVariable('PRELOAD', '/opt/apm/agent.sh')];
    await startWebhook(stage, 'apm.example.com', patch);
    await stage.apply(deployment('orders', { env: { MODE: 'live' }, run: `cat "$PRELOAD" || exit 1; ${SERVE}` }));
  },
  tearDown: removeWebhook,
  findings: [
    'error admission.mutated Deployment/orders',
    '→ error container.crash Deployment/orders',
    '→ → error rollout.stalled Deployment/orders',
  ],
  says: [/by PRELOAD, which webhook apm\.example\.com set/],
  pasted: { describe: ['error container.crash Deployment/orders', '→ error rollout.stalled Deployment/orders'] },
} satisfies Scenario;
