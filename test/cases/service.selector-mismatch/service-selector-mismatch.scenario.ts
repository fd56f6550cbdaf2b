import type { Scenario } from '../../harness/scenarios/support/scenario';
import { server, service } from '../../harness/scenarios/support/services';

export default {
  async setUp(stage) {
    await stage.apply(service('ledger', { selector: { app: 'legder' } }));
    await stage.rollOut(server('ledger'));
  },
  findings: ['error service.selector-mismatch Deployment/ledger'],
  says: [/asks for app=legder, and the pods of deployment\/ledger have app=ledger/],
  fixedByCommand: true,
  firstFix: /^Select app=ledger/,
} satisfies Scenario;
