import { waitFor } from '../../harness/lab/wait';
import { configured, hook, Release } from '../../harness/scenarios/support/helm';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    const release = new Release(stage, 'tax');
    await release.install(configured('tax', '50'));
    await release.interrupt([...configured('tax', '80'), hook('tax-migrate', 'pre-upgrade', 'sleep 3')], () =>
      waitFor('the hook’s Job', async () => (await stage.get('jobs')).items.length > 0),
    );
  },
  findings: ['warning helm.release-pending Deployment/tax'],
  says: [/Revision 2 of Helm release tax has been pending-upgrade for .*, with nothing left to wait for/],
  pasted: { describe: [], yaml: [], json: [] },
  fixedByCommand: true,
  firstFix: /^Roll back Helm release tax to revision 1$/,
} satisfies Scenario;
