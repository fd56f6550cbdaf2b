import { waitFor } from '../../harness/lab/wait';
import { IMAGE, statefulSet } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.apply(statefulSet('ledger', { container: { image: `${stage.lab.registry}/shop/ledger:9` } }));
    await waitFor('the broken pod', () => stage.get('pod', 'ledger-0'));
    await stage.kubectl('set', 'image', 'statefulset/ledger', `app=${IMAGE}`);
  },
  findings: [
    'error rollout.statefulset-stuck StatefulSet/ledger',
    ...stalling('image.not-found', 'ledger', 'StatefulSet').map((line) => `→ ${line}`),
  ],
  says: [/will not replace ledger-0/],
  fixedByCommand: true,
  firstFix: /^Delete/,
} satisfies Scenario;
