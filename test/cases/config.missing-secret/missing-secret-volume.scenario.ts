import { statefulSet } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) =>
    stage.apply(
      statefulSet('ledger', {
        container: { volumeMounts: [{ name: 'tls', mountPath: '/tls' }] },
        pod: { volumes: [{ name: 'tls', secret: { secretName: 'ledger-tls' } }] },
      }),
    ),
  findings: ['error config.missing-secret StatefulSet/ledger', '→ error rollout.stalled StatefulSet/ledger'],
  says: [/"ledger-tls" does not exist/, /Required by volume tls/],
} satisfies Scenario;
