import { deployment } from '../../harness/manifests';
import { failsAtFirst, LOOKS_BACK, SERVE_LATE } from '../../harness/scenarios/support/past';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const overLimit = 'sleep 1; dd if=/dev/zero of=/dev/null bs=40M count=1 2>/dev/null; exit $?';

export default {
  setUp: (stage) =>
    stage.rollOut(
      deployment('resizer', failsAtFirst(1, overLimit, { resources: { limits: { memory: '32Mi' } } }, SERVE_LATE)),
    ),
  findings: ['info container.oom-killed Deployment/resizer'],
  says: [/^Over now\. .*limit of 32Mi/],
  ...LOOKS_BACK,
  pasted: Object.fromEntries(
    ['describe', 'yaml', 'json'].map((view) => [view, ['info container.oom-killed Deployment/resizer']]),
  ),
} satisfies Scenario;
