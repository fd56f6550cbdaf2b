import { deployment, SERVE } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import { awaitFailedProbes, ports, probing } from '../../harness/scenarios/support/probes';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.apply(
      deployment('quotes', {
        run: `echo "ERROR the licence has expired"; ${SERVE}`,
        container: { ports, readinessProbe: probing({ path: '/ready' }) },
      }),
    );
    await awaitFailedProbes(stage, 30);
  },
  findings: stalling('probe.readiness-failing', 'quotes'),
  says: [/answers 404, and it logs: ERROR the licence has expired/],
} satisfies Scenario;
