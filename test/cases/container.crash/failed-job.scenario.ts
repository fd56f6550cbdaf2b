import { job } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const run = `echo "applying 0042_orders"; echo 'ERROR: column "total" already exists'; exit 3`;

export default {
  setUp: (stage) => stage.apply(job('migrate', { run, spec: { backoffLimit: 0 } })),
  findings: ['error container.crash Job/migrate', '→ error rollout.stalled Job/migrate'],
  says: [/failed with exit code 3: ERROR: column "total" already exists/],
} satisfies Scenario;
