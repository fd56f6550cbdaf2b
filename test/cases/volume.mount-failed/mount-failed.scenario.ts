import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { changedTo } from '../../harness/scenarios/support/volumes';

export default {
  ...changedTo({ hostPath: { path: '/var/lib/no-such-folder', type: 'Directory' } }),
  findings: stalling('volume.mount-failed', 'web'),
  says: [/its path on the node is missing/],
} satisfies Scenario;
