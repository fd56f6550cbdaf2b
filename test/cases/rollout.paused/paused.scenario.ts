import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    await stage.rollOut(deployment('billing'));
    await stage.kubectl('rollout', 'pause', 'deployment/billing');
    await stage.kubectl('set', 'image', 'deployment/billing', 'app=lab.local/app:2');
  },
  findings: stalling('rollout.paused', 'billing'),
  says: [/Waiting: image "lab\.local\/app:1" → "lab\.local\/app:2"/],
  fixedByCommand: true,
  firstFix: /^Resume/,
} satisfies Scenario;
