import { helm4 } from '../../harness/lab/tools/packages';
import { configured, hook, Release } from '../../harness/scenarios/support/helm';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    const release = new Release(stage, 'rates', helm4);
    await release.install(configured('rates', '50'));
    await release.install([...configured('rates', '80'), hook('rates-migrate', 'pre-upgrade', 'echo migrated')]);
  },
  findings: [],
} satisfies Scenario;
