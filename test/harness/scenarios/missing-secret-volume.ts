import { statefulSet } from '../manifests';
import type { Scenario } from './support/scenario';

export const missingSecretVolume: Scenario = {
  setUp: (stage) =>
    stage.apply(
      statefulSet('ledger', {
        container: { volumeMounts: [{ name: 'tls', mountPath: '/tls' }] },
        pod: { volumes: [{ name: 'tls', secret: { secretName: 'ledger-tls' } }] },
      }),
    ),
  findings: ['error config.missing-secret StatefulSet/ledger', '→ error rollout.stalled StatefulSet/ledger'],
  says: [/"ledger-tls" does not exist/, /Required by volume tls/],
};
