import { deployment, HTTP_PROBE, SERVE } from '../../harness/manifests';
import { awaitFailedProbes } from '../../harness/scenarios/support/probes';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** It is diagnosed while its probe is still refused. */
export default {
  async setUp(stage) {
    const container = { ports: [{ containerPort: 8080 }], readinessProbe: { ...HTTP_PROBE, periodSeconds: 4 } };
    await stage.apply(deployment('warming', { run: `echo "loading the index"; sleep 60; ${SERVE}`, container }));
    await awaitFailedProbes(stage, 15);
  },
  findings: [],
} satisfies Scenario;
