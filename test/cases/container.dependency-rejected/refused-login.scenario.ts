import { deployment } from '../../harness/manifests';
import { crashOf } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** The lab has no database, so the program prints PostgreSQL's answer itself. */
export default {
  setUp: (stage) =>
    stage.apply(
      deployment('billing', { run: `echo 'FATAL:  password authentication failed for user "billing"'; exit 1` }),
    ),
  findings: ['error container.dependency-rejected Deployment/billing', ...crashOf('billing', 1)],
} satisfies Scenario;
