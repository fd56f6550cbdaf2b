import { deployment, HTTP_PROBE, SERVE } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { awaitFailedProbes, stalling } from './support';

const ports = [{ containerPort: 8080 }];
// The kubelet holds back a pod's events after 25, so these probes are slow enough to stay heard.
const probing = (httpGet: object) => ({ httpGet: { ...HTTP_PROBE.httpGet, ...httpGet }, periodSeconds: 3 });

export const wrongPort: Scenario = {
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
};

export const wrongProtocol: Scenario = {
  setUp: (stage) =>
    stage.apply(deployment('stock', { container: { ports, readinessProbe: probing({ scheme: 'HTTPS' }) } })),
  findings: stalling('probe.wrong-protocol', 'stock'),
  says: [/speaks HTTPS to port 8080, which speaks plain HTTP/],
  fixedByCommand: true,
};

export const neverReady: Scenario = {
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
};

export const killedWhileStarting: Scenario = {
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
};
