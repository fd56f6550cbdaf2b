import { deployment } from '../../harness/manifests';
import { crashOf } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { client, service } from '../../harness/scenarios/support/services';

export default {
  setUp: (stage) =>
    stage.apply(service('prices'), deployment('prices', { replicas: 0 }), client('till', 'http://prices/')),
  findings: [
    'error rollout.scaled-to-zero Deployment/prices',
    '→ error service.no-endpoints Service/prices',
    '→ → error container.dependency-unreachable Deployment/till',
    ...crashOf('till', 3),
  ],
  fixedByCommand: true,
} satisfies Scenario;
