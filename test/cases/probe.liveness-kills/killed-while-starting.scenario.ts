import { deployment, SERVE } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import { ports, probing } from '../../harness/scenarios/support/probes';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) =>
    stage.apply(
      deployment('indexer', {
        run: `sleep 8; ${SERVE}`,
        container: { ports, readinessProbe: probing({}), livenessProbe: { ...probing({}), failureThreshold: 1 } },
      }),
    ),
  findings: stalling('probe.liveness-kills', 'indexer'),
  fixedByCommand: true,
  firstFix: /startup probe/,
} satisfies Scenario;
