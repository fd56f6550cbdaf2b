import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { apart, heldByOldRevision } from '../../harness/scenarios/support/scheduling';

export default {
  ...heldByOldRevision({
    pod: { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } } },
  }),
  findings: stalling('schedule.anti-affinity', 'web'),
  says: [/the old revision holds the place/],
} satisfies Scenario;
