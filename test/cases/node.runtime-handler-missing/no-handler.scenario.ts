import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.lab.apply({
      apiVersion: 'node.k8s.io/v1',
      kind: 'RuntimeClass',
      metadata: { name: 'sandboxed' },
      handler: 'runsc',
    });
    await stage.apply(deployment('web', { pod: { runtimeClassName: 'sandboxed' } }));
  },
  async tearDown(stage) {
    await stage.kubectl('delete', 'runtimeclass', 'sandboxed');
  },
  findings: stalling('node.runtime-handler-missing', 'web'),
  says: [/has no handler runsc/],
} satisfies Scenario;
