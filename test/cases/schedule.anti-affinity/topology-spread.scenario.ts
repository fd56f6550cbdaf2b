import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { apart } from '../../harness/scenarios/support/scheduling';

export default {
  setUp(stage) {
    const constraint = { ...apart, topologyKey: 'rack', maxSkew: 1, minDomains: 2, whenUnsatisfiable: 'DoNotSchedule' };
    return stage.apply(deployment('web', { pod: { topologySpreadConstraints: [constraint] } }));
  },
  findings: stalling('schedule.anti-affinity', 'web'),
  says: [/nodes lack the label rack/],
  fixedByCommand: true,
} satisfies Scenario;
