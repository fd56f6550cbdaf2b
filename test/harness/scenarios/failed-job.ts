import { job } from '../manifests';
import type { Scenario } from './support/scenario';

const run = `echo "applying 0042_orders"; echo 'ERROR: column "total" already exists'; exit 3`;

export const failedJob: Scenario = {
  setUp: (stage) => stage.apply(job('migrate', { run, spec: { backoffLimit: 0 } })),
  findings: ['error container.crash Job/migrate', '→ error rollout.stalled Job/migrate'],
  says: [/failed with exit code 3: ERROR: column "total" already exists/],
};
