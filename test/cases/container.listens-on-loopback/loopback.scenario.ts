import { deployment, HTTP_PROBE, SERVE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const run = SERVE.replace('8080', '127.0.0.1:8080');

export default {
  setUp: (stage) => stage.apply(deployment('local', { run, container: { readinessProbe: HTTP_PROBE } })),
  findings: ['error container.listens-on-loopback Deployment/local', '→ error rollout.stalled Deployment/local'],
  says: [/-p 127.0.0.1:8080/, /connection refused/],
} satisfies Scenario;
