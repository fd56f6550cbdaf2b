import { customObject, installKinds } from '../../harness/custom-kinds';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const TOPIC = { group: 'kafka.strimzi.io', kind: 'KafkaTopic', versions: ['v1beta2'], shortNames: ['kt'] };
const REFUSAL = 'Replication factor: 3 larger than available brokers: 1.';

/** A kind that no rule knows, with no event. The lab has no operator for it, so the status is a stand-in. */
export default {
  async setUp(stage) {
    await installKinds(stage.lab, TOPIC);
    await stage.apply(customObject(TOPIC, 'stock-levels', REFUSAL, { replicas: 3 }), customObject(TOPIC, 'returns'));
  },
  kinds: 'kafkatopics',
  findings: ['error object.unhealthy KafkaTopic/stock-levels'],
  says: [/larger than available brokers: 1/],
  demoNamespace: 'warehouse',
} satisfies Scenario;
