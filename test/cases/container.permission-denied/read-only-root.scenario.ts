import { deployment, HTTP_PROBE, SERVE } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const probed = { readinessProbe: HTTP_PROBE };

export default {
  setUp: (stage) =>
    stage.apply(
      deployment('reports', {
        run: `set -e; ${SERVE}`,
        container: { ...probed, securityContext: { readOnlyRootFilesystem: true } },
      }),
    ),
  findings: stalling('container.permission-denied', 'reports'),
  says: [/\/tmp\/index.html: Read-only file system/, /readOnlyRootFilesystem: true/],
  fixedByCommand: true,
} satisfies Scenario;
