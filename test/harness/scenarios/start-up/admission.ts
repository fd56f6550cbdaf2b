import { deployment } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { stalling } from './stalling';

export const missingServiceAccount: Scenario = {
  setUp: (stage) => stage.apply(deployment('reporter', { pod: { serviceAccountName: 'reporter' } })),
  findings: stalling('admission.missing-service-account', 'reporter'),
  says: [/ServiceAccount "reporter" does not exist/],
  fixedByCommand: true,
  firstFix: /^Create ServiceAccount/,
};

export const podSecurity: Scenario = {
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
};

export const limitRange: Scenario = {
  async setUp(stage) {
    const limits = [{ type: 'Container', max: { memory: '64Mi' } }];
    await stage.apply({ apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'small' }, spec: { limits } });
    await stage.rollOut(deployment('resizer'));
    await stage.kubectl('set', 'resources', 'deployment/resizer', '--limits=memory=128Mi');
  },
  findings: stalling('admission.quota', 'resizer'),
  says: [/LimitRange small refuses the pod: maximum memory usage per Container is 64Mi, but limit is 128Mi/],
  fixedByCommand: true,
};
