import { deployment } from '../../harness/manifests';
import { overLimit } from '../../harness/scenarios/support/memory';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) => stage.apply(deployment('thumbnails', overLimit)),
  findings: ['error container.oom-killed Deployment/thumbnails', '→ error rollout.stalled Deployment/thumbnails'],
  says: [/limit of 32Mi/, /code 137 \(OOMKilled\)/],
  fixedByCommand: true,
  firstFix: /^Raise the memory limit/,
  demoNamespace: 'shop',
} satisfies Scenario;
