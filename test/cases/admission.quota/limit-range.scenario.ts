import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    const limits = [{ type: 'Container', max: { memory: '64Mi' } }];
    await stage.apply({ apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'small' }, spec: { limits } });
    await stage.rollOut(deployment('resizer'));
    await stage.kubectl('set', 'resources', 'deployment/resizer', '--limits=memory=128Mi');
  },
  findings: stalling('admission.quota', 'resizer'),
  says: [/LimitRange small refuses the pod: maximum memory usage per Container is 64Mi, but limit is 128Mi/],
  fixedByCommand: true,
} satisfies Scenario;
