import { checkout, PASSWORD } from '../../harness/scenarios/crash';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.rollOut(checkout('10'));
    await stage.apply(checkout('1O'));
  },
  findings: ['error container.crash Deployment/checkout', '→ error rollout.stalled Deployment/checkout'],
  says: [/since POOL_SIZE changed/, /FATAL config: cannot parse "1O"/, /POOL_SIZE "10" → "1O"/],
  fixedByCommand: true,
  firstFix: /^Roll back to revision 1$/,
  demoNamespace: 'shop',
  secrets: [PASSWORD],
  inE2e: true,
} satisfies Scenario;
