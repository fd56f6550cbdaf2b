import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const reports = (cpu: string) => deployment('reports', { container: { resources: { requests: { cpu } } } });

export default {
  async setUp(stage) {
    await stage.rollOut(reports('50m'));
    await stage.apply(reports('500'));
  },
  findings: ['error schedule.insufficient-resources Deployment/reports', '→ error rollout.stalled Deployment/reports'],
  says: [/Insufficient cpu/, /Needs 500 cpu; the roomiest node, \S+ has \d+m of \d+ free/, /cpu request "50m" → "500"/],
  fixedByCommand: true,
  demoNamespace: 'analytics',
} satisfies Scenario;
