import { checkout, PASSWORD } from '../../harness/scenarios/crash';
import { awaitEvent, LOOKS_BACK } from '../../harness/scenarios/support/past';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.rollOut(checkout('10'));
    await stage.apply(checkout('1O'));
    await awaitEvent(stage, /Back-off restarting/);
    await stage.kubectl('rollout', 'undo', 'deployment/checkout');
  },
  findings: ['info container.crash Deployment/checkout'],
  says: [/^Over since revision 2 was rolled back/, /POOL_SIZE "10" → "1O"/],
  secrets: [PASSWORD],
  ...LOOKS_BACK,
} satisfies Scenario;
