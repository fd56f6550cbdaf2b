import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import { ports, probing } from '../../harness/scenarios/support/probes';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) =>
    stage.apply(deployment('stock', { container: { ports, readinessProbe: probing({ scheme: 'HTTPS' }) } })),
  findings: stalling('probe.wrong-protocol', 'stock'),
  says: [/speaks HTTPS to port 8080, which speaks plain HTTP/],
  fixedByCommand: true,
} satisfies Scenario;
