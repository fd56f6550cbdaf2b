import { deployment } from '../../harness/manifests';
import { crashOf } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) =>
    stage.apply(
      deployment('ledger', {
        run: 'dd if=/dev/zero of=/data/journal bs=1M count=2',
        container: { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
        pod: { volumes: [{ name: 'data', emptyDir: { medium: 'Memory', sizeLimit: '1Mi' } }] },
      }),
    ),
  findings: ['error volume.full Deployment/ledger', ...crashOf('ledger', 1)],
  says: [/Volume data at \/data is full/],
} satisfies Scenario;
