import { deployment, HTTP_PROBE, IMAGE, SERVE } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { stalling } from './support';

const probed = { readinessProbe: HTTP_PROBE };

export const badCommand: Scenario = {
  async setUp(stage) {
    const serving = (program: string) =>
      deployment('mailer', {
        container: {
          command: [program, '-f', '-p', '8080'],
          readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
        },
      });
    await stage.rollOut(serving('httpd'));
    await stage.apply(serving('htppd'));
  },
  findings: stalling('container.bad-command', 'mailer'),
  says: [/no executable "htppd"/, /"httpd -f -p 8080" → "htppd/],
  fixedByCommand: true,
};

export const runAsRoot: Scenario = {
  setUp: (stage) =>
    stage.apply(deployment('ledger', { run: 'exec sleep 3600', pod: { securityContext: { runAsNonRoot: true } } })),
  findings: stalling('container.run-as-root', 'ledger'),
  says: [/its image runs as root/],
  fixedByCommand: true,
};

export const readOnlyRoot: Scenario = {
  setUp: (stage) =>
    stage.apply(
      deployment('reports', {
        run: `set -e; ${SERVE}`,
        container: { ...probed, securityContext: { readOnlyRootFilesystem: true } },
      }),
    ),
  findings: stalling('container.permission-denied', 'reports'),
  says: [/\/tmp\/index.html: Read-only file system/, /readOnlyRootFilesystem: true/],
  fixedByCommand: true,
};

const sidecar = {
  name: 'proxy',
  image: IMAGE,
  command: ['sh', '-c', SERVE],
  restartPolicy: 'Always',
  startupProbe: { ...HTTP_PROBE, failureThreshold: 60 },
};

export const portInUse: Scenario = {
  setUp: (stage) => stage.apply(deployment('gateway', { container: probed, pod: { initContainers: [sidecar] } })),
  findings: stalling('container.port-in-use', 'gateway'),
  says: [/port 8080: container proxy of the same pod has it/],
};
