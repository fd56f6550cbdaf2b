import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) => stage.apply(deployment('web', { container: { resources: { limits: { 'nvidia.com/gpu': '1' } } } })),
  findings: stalling('schedule.no-device', 'web'),
  says: [/offers nvidia.com\/gpu/],
} satisfies Scenario;
