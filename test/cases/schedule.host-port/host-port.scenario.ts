import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { heldByOldRevision } from '../../harness/scenarios/support/scheduling';

export default {
  ...heldByOldRevision({
    pod: { hostNetwork: true },
    run: 'exec sleep 3600',
    container: { ports: [{ containerPort: 18_471 }] },
  }),
  findings: stalling('schedule.host-port', 'web'),
  says: [/host port 18471 free: the old revision holds it/],
} satisfies Scenario;
