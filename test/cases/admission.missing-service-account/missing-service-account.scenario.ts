import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) => stage.apply(deployment('reporter', { pod: { serviceAccountName: 'reporter' } })),
  findings: stalling('admission.missing-service-account', 'reporter'),
  says: [/ServiceAccount "reporter" does not exist/],
  fixedByCommand: true,
  firstFix: /^Create ServiceAccount/,
} satisfies Scenario;
