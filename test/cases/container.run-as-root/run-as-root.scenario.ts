import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) =>
    stage.apply(deployment('ledger', { run: 'exec sleep 3600', pod: { securityContext: { runAsNonRoot: true } } })),
  findings: stalling('container.run-as-root', 'ledger'),
  says: [/its image runs as root/],
  fixedByCommand: true,
} satisfies Scenario;
