import { deployment } from '../../harness/manifests';
import { waitFor } from '../../harness/lab/wait';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { serving } from '../../harness/scenarios/support/traffic';

const handler =
  'echo >> /tmp/calls; [ $(($(wc -l < /tmp/calls) % 5)) != 0 ] || echo "ERROR could not refresh the cache"';

export default {
  async setUp(stage) {
    await stage.rollOut(deployment('pricing', serving(handler)));
    const hasLogged = async () => (await stage.kubectl('logs', 'deployment/pricing')).stdout.split('ERROR').length > 12;
    await waitFor('a dozen errors', hasLogged, { timeoutMs: 150_000, intervalMs: 3000 });
  },
  findings: [],
} satisfies Scenario;
