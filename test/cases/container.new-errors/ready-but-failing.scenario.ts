import { deployment } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { serving } from '../../harness/scenarios/support/traffic';

const handler = '[ $CURRENCY = EUR ] || { echo "ERROR no rates for CURRENCY $CURRENCY"; exit 1; }';

export default {
  async setUp(stage) {
    await stage.rollOut(deployment('pricing', serving(handler, { CURRENCY: 'EUR' })));
    await stage.rollOut(deployment('pricing', serving(handler, { CURRENCY: 'EURO' })));
  },
  findings: ['error container.new-errors Deployment/pricing'],
  says: [/answers 100% of its requests with 5xx, since CURRENCY changed: ERROR no rates/],
  pasted: { describe: [], yaml: [], json: [] },
  fixedByCommand: true,
  firstFix: /^Roll back to revision 1/,
} satisfies Scenario;
