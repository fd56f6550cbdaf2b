import { deployment, HTTP_PROBE, SERVE, statefulSet } from '../manifests';
import type { Scenario } from './support/scenario';

// dd holds one block of 40 MB. Under the limit, the kernel kills it and the shell passes that on.
const run = `sleep 1; dd if=/dev/zero of=/dev/null bs=40M count=1 2>/dev/null || exit $?; ${SERVE}`;

const container = { readinessProbe: HTTP_PROBE, resources: { limits: { memory: '32Mi' } } };

export const oomKilled: Scenario = {
  setUp: (stage) => stage.apply(deployment('thumbnails', { run, container })),
  findings: ['error container.oom-killed Deployment/thumbnails', '→ error rollout.stalled Deployment/thumbnails'],
  says: [/limit of 32Mi/, /code 137 \(OOMKilled\)/],
  fixedByCommand: true,
  firstFix: /^Raise the memory limit/,
  demoNamespace: 'shop',
};

export const statefulSetOomKilled: Scenario = {
  setUp: (stage) => stage.apply(statefulSet('ledger', { run, container, replicas: 2 })),
  findings: ['error container.oom-killed StatefulSet/ledger', '→ error rollout.stalled StatefulSet/ledger'],
  fixedByCommand: true,
  firstFix: /^Raise the memory limit/,
};
