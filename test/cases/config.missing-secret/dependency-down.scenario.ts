import type { Scenario } from '../../harness/scenarios/support/scenario';
import { client, service, unstartable } from '../../harness/scenarios/support/services';

export default {
  setUp: (stage) => stage.apply(service('accounts'), unstartable('accounts'), client('portal', 'http://accounts/')),
  findings: [
    'error config.missing-secret Deployment/accounts',
    '→ error rollout.stalled Deployment/accounts',
    '→ error service.no-endpoints Service/accounts',
    '→ → error container.dependency-unreachable Deployment/portal',
    '→ → → error container.crash Deployment/portal',
    '→ → → → error rollout.stalled Deployment/portal',
  ],
} satisfies Scenario;
