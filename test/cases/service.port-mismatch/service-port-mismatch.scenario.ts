import type { Scenario } from '../../harness/scenarios/support/scenario';
import { client, server, service } from '../../harness/scenarios/support/services';

export default {
  async setUp(stage) {
    await stage.apply(service('rates', { ports: [{ port: 80, targetPort: 9090 }] }));
    await stage.rollOut(server('rates'));
    await stage.apply(client('quotes', 'http://rates/'));
  },
  findings: [
    'error service.port-mismatch Deployment/rates',
    '→ error container.dependency-unreachable Deployment/quotes',
    '→ → error container.crash Deployment/quotes',
    '→ → → error rollout.stalled Deployment/quotes',
  ],
  says: [/sends port 80 to 9090\/TCP, but deployment\/rates serves 8080\/TCP/, /Connection refused/],
  fixedByCommand: true,
  firstFix: /targetPort/,
  inE2e: true,
} satisfies Scenario;
