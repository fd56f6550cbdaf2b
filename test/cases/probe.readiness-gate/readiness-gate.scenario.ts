import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const pod = { readinessGates: [{ conditionType: 'example.com/registered' }] };

export default {
  setUp: (stage) => stage.apply(deployment('gated', { pod, spec: { progressDeadlineSeconds: 10 } })),
  findings: ['error probe.readiness-gate Deployment/gated', '→ error rollout.stalled Deployment/gated'],
  says: [/readiness gate example.com\/registered is not True/],
} satisfies Scenario;
