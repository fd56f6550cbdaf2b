import { deployment } from '../../harness/manifests';
import { probing } from '../../harness/scenarios/support/probes';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const run = `httpd -f -p 8080 -h /tmp & sleep 8; touch /tmp/up; sleep 10; rm /tmp/up; sleep 15; touch /tmp/up; wait`;

/** A slow start and one outage, which share an event. */
export default {
  async setUp(stage) {
    await stage.rollOut(deployment('search', { run, container: { readinessProbe: probing({ path: '/up' }) } }));
    for (const state of ['false', 'true'])
      await stage.kubectl('wait', 'pods', '--all', `--for=condition=Ready=${state}`, '--timeout=100s');
  },
  findings: [],
} satisfies Scenario;
