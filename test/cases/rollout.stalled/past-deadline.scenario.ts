import { deployment, HTTP_PROBE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** Nothing fails outright, so the symptom is all there is to report. */
export default {
  setUp: (stage) =>
    stage.apply(
      deployment('warmup', {
        run: 'exec sleep 86400',
        // A probe that failed would become the cause after two minutes.
        container: { readinessProbe: { ...HTTP_PROBE, initialDelaySeconds: 3600 } },
        spec: { progressDeadlineSeconds: 10 },
      }),
    ),
  findings: ['error rollout.stalled Deployment/warmup'],
  says: [/ProgressDeadlineExceeded/],
} satisfies Scenario;
