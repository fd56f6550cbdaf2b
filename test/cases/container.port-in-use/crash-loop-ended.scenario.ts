import { deployment } from '../../harness/manifests';
import { failsAtFirst, LOOKS_BACK, SERVE_LATE } from '../../harness/scenarios/support/past';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const failure = 'echo "listen tcp :9090: bind: address already in use"; exit 1';

export default {
  setUp: (stage) => stage.rollOut(deployment('exporter', failsAtFirst(2, failure, {}, SERVE_LATE))),
  findings: ['info container.port-in-use Deployment/exporter'],
  says: [/address already in use/],
  ...LOOKS_BACK,
} satisfies Scenario;
