import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { COSTLY_PROBE, limited, pastedAs, SERVE_COSTLY_CHECK } from '../../harness/scenarios/support/usage';

const probes = { livenessProbe: COSTLY_PROBE, readinessProbe: { ...COSTLY_PROBE, periodSeconds: 10 } };

export default {
  setUp: (stage) =>
    stage.apply(deployment('web', { run: SERVE_COSTLY_CHECK, container: limited({ cpu: '30m' }, probes) })),
  findings: [
    'error container.cpu-throttled Deployment/web',
    '→ error probe.liveness-kills Deployment/web',
    '→ → error rollout.stalled Deployment/web',
  ],
  says: [/CPU limit of 30m, and its liveness probe times out and kills it/],
  pasted: pastedAs(stalling('probe.liveness-kills', 'web')),
  fixedByCommand: true,
  firstFix: /^Raise the CPU limit to 250m/,
} satisfies Scenario;
