import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.kubectl('label', 'namespace', stage.namespace, 'pod-security.kubernetes.io/enforce=baseline');
    await stage.rollOut(deployment('agent'));
    await stage.apply(
      deployment('agent', { container: { securityContext: { capabilities: { add: ['NET_ADMIN'] } } } }),
    );
  },
  findings: stalling('admission.pod-security', 'agent'),
  says: [/"baseline" refuses the pod: non-default capabilities\./, /capabilities\.add set to "NET_ADMIN"/],
  fixedByCommand: true,
} satisfies Scenario;
