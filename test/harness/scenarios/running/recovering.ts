import { deployment, HTTP_PROBE, SERVE } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { awaitFailedProbes } from './support';

/** It is diagnosed while its probe is still refused. */
export const slowStart: Scenario = {
  async setUp(stage) {
    const container = { ports: [{ containerPort: 8080 }], readinessProbe: { ...HTTP_PROBE, periodSeconds: 4 } };
    await stage.apply(deployment('warming', { run: `echo "loading the index"; sleep 60; ${SERVE}`, container }));
    await awaitFailedProbes(stage, 15);
  },
  findings: [],
};

export const oldRestart: Scenario = {
  setUp: (stage) =>
    stage.rollOut(
      deployment('mended', {
        run: `[ -e /state/ran ] || { touch /state/ran; echo "FATAL first run"; exit 1; }; sleep 12; ${SERVE}`,
        container: { readinessProbe: HTTP_PROBE, volumeMounts: [{ name: 'state', mountPath: '/state' }] },
        pod: { volumes: [{ name: 'state', emptyDir: {} }] },
      }),
    ),
  findings: [],
};
