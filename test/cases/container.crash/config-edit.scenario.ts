import { deployment, HTTP_PROBE, SERVE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const settings = (WORKERS: string) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'mailer' },
  data: { WORKERS },
});

const mailer = (LOG_LEVEL: string) =>
  deployment('mailer', {
    run: `[ "$WORKERS" = 4 ] || { echo "FATAL bad number of workers"; exit 1; }; ${SERVE}`,
    env: { LOG_LEVEL },
    container: { readinessProbe: HTTP_PROBE, envFrom: [{ configMapRef: { name: 'mailer' } }] },
  });

/** The latest rollout is innocent: it ran well until the ConfigMap was edited. */
export default {
  async setUp(stage) {
    await stage.apply(settings('4'));
    await stage.rollOut(mailer('info'));
    await stage.rollOut(mailer('debug'));
    await stage.apply(settings('four'));
    // The server's times are whole seconds.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    await stage.kubectl('delete', 'pods', '--all');
  },
  findings: ['error container.crash Deployment/mailer', '→ error rollout.stalled Deployment/mailer'],
  says: [/^Container app crashes with exit code 1: .*bad number of workers/],
} satisfies Scenario;
