import { programPath } from '../../lab/tools/install';
import { kubernetes } from '../../lab/tools/packages';
import { deployment } from '../../manifests';
import type { Stage } from './stage';

/** The lab's own kubectl, in a pod, with the token of that pod's account. */
export function startCaller(stage: Stage, request: string) {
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

export const denied = {
  findings: [
    'error api.forbidden Deployment/operator',
    '→ error container.crash Deployment/operator',
    '→ → error rollout.stalled Deployment/operator',
  ],
  fixedByCommand: true,
  firstFix: /^Let ServiceAccount operator /,
};
