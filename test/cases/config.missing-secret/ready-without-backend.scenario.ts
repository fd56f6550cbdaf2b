import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { service, unstartable } from '../../harness/scenarios/support/services';
import { serving } from '../../harness/scenarios/support/traffic';

const PASTED = [
  'error config.missing-secret Deployment/stock',
  '→ error rollout.stalled Deployment/stock',
  '→ error service.no-endpoints Service/stock',
  '→ → warning container.dependency-unreachable Deployment/cart',
];

/** The caller stays Ready, and fails each request. */
export default {
  async setUp(stage) {
    await stage.apply(service('stock'), unstartable('stock'));
    await stage.rollOut(deployment('cart', serving('wget -q -O /dev/null $STOCK_URL', { STOCK_URL: 'http://stock/' })));
  },
  findings: [
    'error config.missing-secret Deployment/stock',
    '→ error rollout.stalled Deployment/stock',
    '→ error service.no-endpoints Service/stock',
    '→ → error container.dependency-unreachable Deployment/cart',
    '→ → → error container.new-errors Deployment/cart',
  ],
  pasted: { describe: PASTED, yaml: PASTED, json: PASTED },
} satisfies Scenario;
