import { deployment } from '../../harness/manifests';
import { probing } from '../../harness/scenarios/support/probes';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const run = 'touch /tmp/up; httpd -f -p 8080 -h /tmp & while sleep 12; do rm /tmp/up; sleep 4; touch /tmp/up; done';
const readinessProbe = { ...probing({ path: '/up' }), periodSeconds: 2, failureThreshold: 1 };

export default {
  setUp: (stage) => stage.rollOut(deployment('search', { run, container: { readinessProbe } })),
  findings: ['error probe.flapping Deployment/search'],
  says: [/answers 404 on and off/, /Ready again for only/],
  // A paste does not say for how long the pod has been Ready.
  pasted: { describe: [], yaml: [], json: [] },
} satisfies Scenario;
