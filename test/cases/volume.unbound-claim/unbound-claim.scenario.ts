import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { claim, mounting, ORDERS } from '../../harness/scenarios/support/volumes';

export default {
  setUp: (stage) => stage.apply(claim({ storageClassName: 'premium' }), mounting(ORDERS)),
  findings: stalling('volume.unbound-claim', 'web'),
  says: [/storage class premium does not exist/],
} satisfies Scenario;
