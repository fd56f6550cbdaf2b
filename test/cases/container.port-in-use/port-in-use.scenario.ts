import { deployment, HTTP_PROBE, IMAGE, SERVE } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const probed = { readinessProbe: HTTP_PROBE };

const sidecar = {
  name: 'proxy',
  image: IMAGE,
  command: ['sh', '-c', SERVE],
  restartPolicy: 'Always',
  startupProbe: { ...HTTP_PROBE, failureThreshold: 60 },
};

export default {
  setUp: (stage) => stage.apply(deployment('gateway', { container: probed, pod: { initContainers: [sidecar] } })),
  findings: stalling('container.port-in-use', 'gateway'),
  says: [/port 8080: container proxy of the same pod has it/],
} satisfies Scenario;
