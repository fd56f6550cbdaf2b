import { configured, edit, inEachView, settingsOf, TOKEN } from '../../harness/scenarios/support/config';
import { crashOf, stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.apply(settingsOf('pricing'));
    await stage.rollOut(configured('pricing'));
    await edit(stage, 'pricing-settings', { CACHE_TTL: '5min' });
    await stage.kubectl('rollout', 'restart', 'deployment/pricing');
  },
  findings: [
    'error config.changed Deployment/pricing',
    ...crashOf('pricing', 1),
    'info config.stale Deployment/pricing',
  ],
  says: [/ConfigMap pricing-settings was edited by kubectl-patch at/, /quotes "5min" from the new value of CACHE_TTL/],
  pasted: inEachView(stalling('container.crash', 'pricing')),
  secrets: [TOKEN],
  demoNamespace: 'shop',
} satisfies Scenario;
