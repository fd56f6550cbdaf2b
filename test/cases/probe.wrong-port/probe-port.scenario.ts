import { deployment, SERVE } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import { awaitFailedProbes, ports, probing } from '../../harness/scenarios/support/probes';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.apply(
      deployment('prices', {
        run: `echo "listening on :8080"; ${SERVE}`,
        container: { ports, readinessProbe: probing({ port: 8081 }) },
      }),
    );
    await awaitFailedProbes(stage, 10);
  },
  findings: stalling('probe.wrong-port', 'prices'),
  says: [/tries port 8081, but container app listens on 8080/],
  fixedByCommand: true,
  firstFix: /8080/,
} satisfies Scenario;
