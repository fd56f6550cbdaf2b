import { deployment, HTTP_PROBE } from '../../harness/manifests';
import { overLimit } from '../../harness/scenarios/support/memory';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    const spec = { limits: [{ type: 'Container', default: { memory: '32Mi' } }] };
    await stage.apply({ apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'small-by-default' }, spec });
    await stage.apply(deployment('reports', { run: overLimit.run, container: { readinessProbe: HTTP_PROBE } }));
  },
  findings: [
    'error admission.mutated Deployment/reports',
    '→ error container.oom-killed Deployment/reports',
    '→ → error rollout.stalled Deployment/reports',
  ],
  says: [/memory limit of 32Mi, which LimitRange small-by-default gave it/],
  fixedByCommand: true,
  firstFix: /^Give it a memory limit of its own, 64Mi/,
} satisfies Scenario;
