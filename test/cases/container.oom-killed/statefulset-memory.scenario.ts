import { statefulSet } from '../../harness/manifests';
import { overLimit } from '../../harness/scenarios/support/memory';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) => stage.apply(statefulSet('ledger', { ...overLimit, replicas: 2 })),
  findings: ['error container.oom-killed StatefulSet/ledger', '→ error rollout.stalled StatefulSet/ledger'],
  fixedByCommand: true,
  firstFix: /^Raise the memory limit/,
} satisfies Scenario;
