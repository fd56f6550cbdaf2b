import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** The lab's image has no JVM, so the program prints the JVM's last words itself. */
export default {
  setUp: (stage) =>
    stage.apply(
      deployment('reports', {
        run: `echo 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space'; exit 1`,
        env: { JAVA_TOOL_OPTIONS: '-Xmx32m' },
      }),
    ),
  findings: stalling('container.heap-exhausted', 'reports'),
  says: [/It has -Xmx32m/],
} satisfies Scenario;
