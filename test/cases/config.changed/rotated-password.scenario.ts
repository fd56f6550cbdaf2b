import { deployment, HTTP_PROBE, secret, SERVE } from '../../harness/manifests';
import { fromSecret, inEachView, nextSecond } from '../../harness/scenarios/support/config';
import { crashOf } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const [OLD, NEW] = ['first-Kx81pQw7', 'second-Vb40zTn2'];

/** The lab has no database, so the program prints PostgreSQL's answer itself. */
const ledger = deployment('ledger', {
  run: `case "$DB_PASSWORD" in first*) ${SERVE};; esac; echo 'FATAL:  password authentication failed for user "ledger"'; exit 1`,
  container: { env: [fromSecret('DB_PASSWORD', 'ledger-db', 'password')], readinessProbe: HTTP_PROBE },
});

export default {
  async setUp(stage) {
    await stage.apply(secret('ledger-db', { password: OLD }));
    await stage.rollOut(ledger);
    await nextSecond();
    await stage.kubectl('delete', 'secret', 'ledger-db');
    await stage.apply(secret('ledger-db', { password: NEW }));
    await stage.kubectl('rollout', 'restart', 'deployment/ledger');
  },
  findings: [
    'error config.changed Deployment/ledger',
    '→ error container.dependency-rejected Deployment/ledger',
    ...crashOf('ledger', 2),
    'info config.stale Deployment/ledger',
  ],
  says: [/Secret ledger-db was created anew by kubectl/, /password/],
  pasted: inEachView(['error container.dependency-rejected Deployment/ledger', ...crashOf('ledger', 1)]),
  secrets: [OLD, NEW, btoa(NEW)],
} satisfies Scenario;
