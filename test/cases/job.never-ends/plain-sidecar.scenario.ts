import { IMAGE, job } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const containers = [
  { name: 'export', image: IMAGE, command: ['true'] },
  { name: 'sql-proxy', image: IMAGE, command: ['sleep', '3600'] },
];

export default {
  setUp: (stage) => stage.apply(job('export', { pod: { containers } })),
  findings: ['error job.never-ends Job/export', '→ error rollout.stalled Job/export'],
  says: [/while sql-proxy runs/],
} satisfies Scenario;
