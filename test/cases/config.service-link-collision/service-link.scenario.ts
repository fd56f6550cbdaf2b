import { deployment, SERVE } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const service = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'shop' },
  spec: { selector: { app: 'shop' }, ports: [{ port: 8080 }] },
};

export default {
  setUp: (stage) =>
    stage.apply(
      service,
      deployment('shop', { run: `printf '%d\\n' "\${SHOP_PORT:-8080}" >/dev/null || exit 1; ${SERVE}` }),
    ),
  findings: stalling('config.service-link-collision', 'shop'),
  says: [/reads SHOP_PORT, which Kubernetes sets to the address of Service shop/],
  fixedByCommand: true,
} satisfies Scenario;
