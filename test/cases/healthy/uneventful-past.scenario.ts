import { deployment, HTTP_PROBE, SERVE } from '../../harness/manifests';
import { LOOKS_BACK } from '../../harness/scenarios/support/past';
import type { Scenario } from '../../harness/scenarios/support/scenario';

// Its probe fails for a while at each start.
const web = deployment('web', { replicas: 2, run: `sleep 13; ${SERVE}`, container: { readinessProbe: HTTP_PROBE } });

export default {
  async setUp(stage) {
    await stage.rollOut(web);
    await stage.kubectl('rollout', 'restart', 'deployment/web');
    await stage.kubectl('rollout', 'status', 'deployment/web', '--timeout=110s');
    await stage.kubectl('scale', 'deployment/web', '--replicas=1');
  },
  findings: [],
  ...LOOKS_BACK,
} satisfies Scenario;
