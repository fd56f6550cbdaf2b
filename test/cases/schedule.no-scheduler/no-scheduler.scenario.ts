import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) => stage.apply(deployment('web', { pod: { schedulerName: 'batch' } })),
  findings: stalling('schedule.no-scheduler', 'web'),
  says: [/The scheduler that the pod names, batch,/],
  fixedByCommand: true,
} satisfies Scenario;
