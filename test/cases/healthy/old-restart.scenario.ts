import { deployment, HTTP_PROBE, SERVE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) =>
    stage.rollOut(
      deployment('mended', {
        run: `[ -e /state/ran ] || { touch /state/ran; echo "FATAL first run"; exit 1; }; sleep 12; ${SERVE}`,
        container: { readinessProbe: HTTP_PROBE, volumeMounts: [{ name: 'state', mountPath: '/state' }] },
        pod: { volumes: [{ name: 'state', emptyDir: {} }] },
      }),
    ),
  findings: [],
} satisfies Scenario;
