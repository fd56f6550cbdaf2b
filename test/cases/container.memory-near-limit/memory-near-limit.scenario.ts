import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { holding, limited, pastedAs } from '../../harness/scenarios/support/usage';

export default {
  setUp: (stage) =>
    stage.rollOut(deployment('cache', { run: holding(58), container: limited({ cpu: '500m', memory: '64Mi' }) })),
  target: 'cache',
  findings: ['warning container.memory-near-limit Deployment/cache'],
  says: [/9\d% of its memory limit of 64Mi, at which it will be killed/],
  pasted: pastedAs([]),
  fixedByCommand: true,
  firstFix: /^Raise the memory limit to 96Mi/,
} satisfies Scenario;
