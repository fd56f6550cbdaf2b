import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { awaitUsage, holding, limited } from '../../harness/scenarios/support/usage';

export default {
  async setUp(stage) {
    await stage.rollOut(
      deployment('web', {
        run: `timeout 12 sh -c 'while :; do :; done'; dd if=/dev/zero of=/data/a bs=1M count=4 2>/dev/null; ${holding(30)}`,
        container: limited({ cpu: '100m', memory: '64Mi' }, { volumeMounts: [{ name: 'data', mountPath: '/data' }] }),
        pod: { volumes: [{ name: 'data', emptyDir: { sizeLimit: '16Mi' } }] },
      }),
    );
    await awaitUsage(stage, 'web', ({ used, throttledShare = 0 }) => throttledShare > 0.5 && used < 0.02);
  },
  target: 'web',
  findings: [],
} satisfies Scenario;
