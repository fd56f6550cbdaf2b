import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  setUp: (stage) => stage.apply(deployment('web', { pod: { nodeSelector: { 'kubernetes.io/os': 'linuz' } } })),
  findings: stalling('schedule.affinity', 'web'),
  says: [/asks for kubernetes.io\/os=linuz; nodes have kubernetes.io\/os=linux/],
  fixedByCommand: true,
  inE2e: true,
} satisfies Scenario;
