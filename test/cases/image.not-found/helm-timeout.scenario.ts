import { helm4 } from '../../harness/lab/tools/packages';
import { configured, Release } from '../../harness/scenarios/support/helm';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const ofPods = ['error image.not-found Deployment/ledger', '→ error rollout.stalled Deployment/ledger'];

export default {
  async setUp(stage) {
    const release = new Release(stage, 'ledger', helm4);
    await release.install(configured('ledger', '50'));
    const image = `${stage.lab.registry}/ledger:2.4.1`;
    await release.upgrade(configured('ledger', '80', { image }), '--wait', '--timeout=5s');
  },
  findings: [ofPods[0], '→ error helm.release-failed Deployment/ledger', ofPods[1]],
  pasted: { describe: ofPods, yaml: ofPods, json: ofPods },
  fixedByCommand: true,
  firstFix: /^Roll back Helm release ledger to revision 1$/,
} satisfies Scenario;
