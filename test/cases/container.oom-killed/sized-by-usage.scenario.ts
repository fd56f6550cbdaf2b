import { deployment, HTTP_PROBE } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { holding, limited } from '../../harness/scenarios/support/usage';

const run = `sleep 1; dd if=/dev/zero of=/dev/null bs=100M count=1 2>/dev/null || exit $?; ${holding(100)}`;
const web = (memory: string) =>
  deployment('web', { run, container: limited({ memory }, { readinessProbe: HTTP_PROBE }) });

export default {
  async setUp(stage) {
    await stage.rollOut(web('256Mi'));
    await stage.apply(web('32Mi'));
  },
  findings: stalling('container.oom-killed', 'web'),
  says: [/it uses 10\dMi now, with a limit of 256Mi/],
  fixedByCommand: true,
} satisfies Scenario;
