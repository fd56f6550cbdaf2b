import { deployment, secret } from '../../harness/manifests';
import { fromSecret, inEachView, nextSecond } from '../../harness/scenarios/support/config';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const [OLD, NEW] = ['first-Hd73kLs9', 'second-Rm25cYu6'];

/** The lab has no database: a file stands for the server's new password. */
const invoices = deployment('invoices', {
  run: `while :; do [ -e /tmp/rotated ] && echo 'ERROR pq: password authentication failed for user "invoices"'; sleep 1; done`,
  container: {
    env: [fromSecret('DB_PASSWORD', 'invoices-db', 'password')],
    readinessProbe: { exec: { command: ['test', '!', '-e', '/tmp/rotated'] }, periodSeconds: 3, failureThreshold: 1 },
  },
});

const effects = (depth: number) =>
  ['container.dependency-rejected', 'probe.readiness-failing', 'rollout.stalled'].map(
    (cause, index) => `${'→ '.repeat(depth + index)}error ${cause} Deployment/invoices`,
  );

export default {
  async setUp(stage) {
    await stage.apply(secret('invoices-db', { password: OLD }));
    await stage.rollOut(invoices);
    await nextSecond();
    await stage.kubectl('patch', 'secret', 'invoices-db', '-p', JSON.stringify({ stringData: { password: NEW } }));
    await stage.kubectl('exec', 'deployment/invoices', '--', 'touch', '/tmp/rotated');
  },
  findings: ['error config.stale Deployment/invoices', ...effects(1)],
  says: [/Secret invoices-db was edited by kubectl-patch/, /still have the earlier value/],
  pasted: inEachView(effects(0)),
  secrets: [OLD, NEW, btoa(NEW)],
  fixedByCommand: true,
  firstFix: /^Restart invoices/,
} satisfies Scenario;
