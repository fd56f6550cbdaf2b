import { configured, edit, settingsOf } from '../../harness/scenarios/support/config';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.apply(settingsOf('quotes'));
    await stage.rollOut(configured('quotes'));
    await edit(stage, 'quotes-settings', { CACHE_TTL: '600' });
    await stage.kubectl('rollout', 'restart', 'deployment/quotes');
    await stage.kubectl('rollout', 'status', 'deployment/quotes', '--timeout=110s');
  },
  findings: [],
} satisfies Scenario;
