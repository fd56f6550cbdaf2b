import { programPath } from '../../lab/tools/install';
import { kubernetes } from '../../lab/tools/packages';
import { deployment } from '../../manifests';
import type { Scenario } from '../support/scenario';
import type { Stage } from '../support/stage';

/** The lab's own kubectl, in a pod, with the token of that pod's account. */
function startCaller(stage: Stage, request: string) {
  // It needs the host's C library.
  const paths = { kubectl: programPath(kubernetes, 'kubectl'), lib: '/lib', lib64: '/lib64', usr: '/usr' };
  const volumes = Object.entries(paths).map(([name, path]) => ({ name, hostPath: { path } }));
  return stage.apply(
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'operator' } },
    deployment('operator', {
      run: `/kubectl ${request} || exit 1; touch /tmp/up; exec sleep 86400`,
      pod: { serviceAccountName: 'operator', volumes },
      container: {
        volumeMounts: volumes.map(({ name }) => ({ name, mountPath: `/${name}`, readOnly: true })),
        readinessProbe: { exec: { command: ['test', '-e', '/tmp/up'] }, periodSeconds: 3 },
      },
    }),
  );
}

const denied = {
  findings: [
    'error api.forbidden Deployment/operator',
    '→ error container.crash Deployment/operator',
    '→ → error rollout.stalled Deployment/operator',
  ],
  fixedByCommand: true,
  firstFix: /^Let ServiceAccount operator /,
};

/** Its own role lacks one rule. */
export const ruleMissing: Scenario = {
  async setUp(stage) {
    await stage.kubectl('create', 'role', 'operator', '--verb=get', '--resource=configmaps');
    await stage.kubectl(
      'create',
      'rolebinding',
      'operator',
      '--role=operator',
      `--serviceaccount=${stage.namespace}:operator`,
    );
    await startCaller(stage, 'get deployments');
  },
  ...denied,
  says: [/may not list deployments\.apps in /],
};

/** It has no role at all, and asks for one object of the cluster's. */
export const roleMissing: Scenario = {
  setUp: (stage) => startCaller(stage, `get node ${stage.lab.nodeName}`),
  ...denied,
  says: [/may not get nodes across the cluster/],
};
