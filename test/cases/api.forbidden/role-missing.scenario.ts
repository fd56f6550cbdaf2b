import { denied, startCaller } from '../../harness/scenarios/support/api-caller';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** It has no role at all, and asks for one object of the cluster's. */
export default {
  setUp: (stage) => startCaller(stage, `get node ${stage.lab.nodeName}`),
  ...denied,
  says: [/may not get nodes across the cluster/],
  async tearDown({ lab, namespace }) {
    const granted = (await lab.kubectl(['get', 'clusterroles,clusterrolebindings', '-o', 'name'])).stdout;
    const own = granted.split('\n').filter((name) => name.includes(`/${namespace}-operator`));
    if (own.length > 0) await lab.kubectl(['delete', ...own]);
  },
} satisfies Scenario;
