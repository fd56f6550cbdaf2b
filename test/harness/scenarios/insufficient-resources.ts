import { deployment } from '../manifests';
import type { Scenario } from './support/scenario';

const reports = (cpu: string) => deployment('reports', { container: { resources: { requests: { cpu } } } });

export const insufficientResources: Scenario = {
  async setUp(stage) {
    await stage.rollOut(reports('50m'));
    await stage.apply(reports('500'));
  },
  findings: ['error schedule.insufficient-resources Deployment/reports', '→ error rollout.stalled Deployment/reports'],
  says: [/Insufficient cpu/, /Needs 500 cpu; the roomiest node, \S+ has \d+m of \d+ free/, /cpu request "50m" → "500"/],
  fixedByCommand: true,
  demoNamespace: 'analytics',
};
