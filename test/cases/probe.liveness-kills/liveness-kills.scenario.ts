import { deployment, HTTP_PROBE, SERVE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const container = {
  readinessProbe: HTTP_PROBE,
  livenessProbe: { ...HTTP_PROBE, periodSeconds: 2 },
  // With a limit and exit code 137, it looks just like an OOM kill.
  resources: { limits: { memory: '64Mi' } },
};

export default {
  setUp: (stage) =>
    stage.apply(deployment('search', { run: `echo "loading the index"; sleep 45; ${SERVE}`, container })),
  findings: ['error probe.liveness-kills Deployment/search', '→ error rollout.stalled Deployment/search'],
  says: [
    /liveness probe \(HTTP :8080\/\) kills container app/,
    /Liveness probe failed: .*connection refused/,
    /code 137/,
  ],
  demoNamespace: 'shop',
} satisfies Scenario;
