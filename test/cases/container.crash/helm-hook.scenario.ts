import { configured, FAILING_MIGRATION, hook, Release } from '../../harness/scenarios/support/helm';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const ofJob = ['error container.crash Job/invoices-migrate', '→ error rollout.stalled Job/invoices-migrate'];

export default {
  async setUp(stage) {
    const release = new Release(stage, 'invoices');
    await release.install(configured('invoices', '50'));
    await release.upgrade([
      ...configured('invoices', '80'),
      hook('invoices-migrate', 'pre-upgrade', FAILING_MIGRATION),
    ]);
  },
  findings: [ofJob[0], '→ error helm.hook-failed Job/invoices-migrate', ofJob[1]],
  says: [/column "currency" of relation "invoices" already exists/],
  pasted: { describe: ofJob, yaml: ofJob, json: ofJob },
  fixedByCommand: true,
  demoNamespace: 'billing',
} satisfies Scenario;
