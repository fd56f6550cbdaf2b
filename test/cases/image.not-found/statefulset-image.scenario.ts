import { statefulSet } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** Going back is not enough: the controller waits for its broken pod for ever. */
export default {
  async setUp(stage) {
    await stage.rollOut(statefulSet('ledger'));
    await stage.kubectl('set', 'image', 'statefulset/ledger', `app=${stage.lab.registry}/shop/ledger:9`);
  },
  findings: stalling('image.not-found', 'ledger', 'StatefulSet'),
  firstFix: /^Roll back to revision 1, then delete the pods that failed$/,
} satisfies Scenario;
