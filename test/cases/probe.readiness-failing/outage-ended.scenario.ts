import { deployment, HTTP_PROBE } from '../../harness/manifests';
import { awaitEvent, LOOKS_BACK } from '../../harness/scenarios/support/past';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const run = `echo ok > /tmp/index.html; httpd -p 8080 -h /tmp
sleep 12; rm /tmp/index.html; sleep 18; echo ok > /tmp/index.html; sleep 86400`;

export default {
  async setUp(stage) {
    await stage.rollOut(deployment('search', { run, container: { readinessProbe: HTTP_PROBE } }));
    await awaitEvent(stage, /statuscode: 404/);
  },
  findings: ['info probe.readiness-failing Deployment/search'],
  says: [/answers 404/],
  ...LOOKS_BACK,
} satisfies Scenario;
