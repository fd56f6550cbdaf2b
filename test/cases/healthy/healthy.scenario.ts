import { cronJob, daemonSet, deployment, HTTP_PROBE, job, pod, statefulSet } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const probed = {
  readinessProbe: HTTP_PROBE,
  livenessProbe: { ...HTTP_PROBE, initialDelaySeconds: 30, periodSeconds: 10 },
};

const optionalSecret = { envFrom: [{ secretRef: { name: 'not-there', optional: true } }] };

export default {
  async setUp(stage) {
    await stage.apply(
      job('seed-data', { run: 'echo done' }),
      cronJob('nightly-export', '0 3 1 1 *', { run: 'true' }),
      pod('toolbox'),
    );
    await stage.rollOut(
      deployment('catalog', { replicas: 2, container: { ...probed, ...optionalSecret } }),
      statefulSet('cache'),
      daemonSet('log-shipper'),
    );
    await stage.kubectl('wait', 'job/seed-data', '--for=condition=Complete', '--timeout=100s');
  },
  findings: [],
  demoNamespace: 'shop',
  inE2e: true,
} satisfies Scenario;
