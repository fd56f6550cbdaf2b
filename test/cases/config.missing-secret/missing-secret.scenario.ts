import { deployment, secret } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const SECRET_VALUE = 'marmalade-Orbit-9052';

const payments = (name: string) =>
  deployment('payments', {
    container: { env: [{ name: 'GATEWAY_KEY', valueFrom: { secretKeyRef: { name, key: 'key' } } }] },
  });

export default {
  async setUp(stage) {
    await stage.apply(secret('gateway-credentials', { key: SECRET_VALUE }));
    await stage.rollOut(payments('gateway-credentials'));
    await stage.apply(payments('gateway-credential'));
  },
  findings: ['error config.missing-secret Deployment/payments', '→ error rollout.stalled Deployment/payments'],
  says: [/"gateway-credential" does not exist.*nearest name is "gateway-credentials"/, /Required by env GATEWAY_KEY/],
  fixedByCommand: true,
  demoNamespace: 'shop',
  secrets: [SECRET_VALUE, btoa(SECRET_VALUE)],
  inE2e: true,
} satisfies Scenario;
