import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { changedTo, ORDERS } from '../../harness/scenarios/support/volumes';

export default {
  ...changedTo(ORDERS),
  findings: stalling('volume.missing-claim', 'web'),
  says: [/PersistentVolumeClaim orders, which does not exist/],
  inE2e: true,
} satisfies Scenario;
