// Deployment `api` in a cluster, failing or not, and the files that could have made it.
import { assess } from '../workspace';
import { crashLooping, exited, NS, object, ownedBy, pod, running, waiting } from './world';

export const LIMITED = { name: 'main', image: 'corp/api:7', resources: { limits: { memory: '32Mi' } } };
export const BY_HELM = { annotations: { 'meta.helm.sh/release-name': 'shop' } };
export const STATES = {
  oom: crashLooping(exited(137, { reason: 'OOMKilled' })),
  noImage: waiting('ErrImagePull', 'failed to pull and unpack image "corp/api:7": corp/api:7: not found'),
  well: running(),
};

interface Options {
  container?: object;
  /** The container of revision 1, which still serves. */
  earlier?: object;
  meta?: object;
  labels?: object;
  /** Containers that a webhook puts first in the pod. */
  injected?: object[];
}

export function liveObjects(state: keyof typeof STATES, options: Options = {}) {
  const { container = LIMITED, earlier, meta, labels = { app: 'api' }, injected = [] } = options;
  const template = (main: object) => ({
    metadata: { labels },
    spec: { containers: [main], dnsPolicy: 'ClusterFirst' },
  });
  const ready = Number(state === 'well');
  const revision = (number: number, main: object, readyReplicas: number) =>
    object(
      'ReplicaSet',
      `api-r${number}`,
      { replicas: 1, template: template(main) },
      { replicas: 1, readyReplicas },
      {
        ...ownedBy('Deployment', 'api'),
        annotations: { 'deployment.kubernetes.io/revision': `${number}` },
      },
    );
  const status = { replicas: 1, updatedReplicas: 1, readyReplicas: ready, availableReplicas: ready };
  return [
    object('Deployment', 'api', { replicas: 1, template: template(container) }, status, meta),
    revision(2, container, ready),
    ...(earlier ? [revision(1, earlier, 1)] : []),
    pod('a', STATES[state], { spec: { containers: [...injected, container] } }),
  ];
}

export const cluster = (...args: Parameters<typeof liveObjects>) => assess(liveObjects(...args));

/** With a namespace, the limit is on line 16. */
export const manifest = ({ namespace = NS, memory = '32Mi', more = '' } = {}) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  ${namespace ? `namespace: ${namespace}` : '# Any namespace'}
spec:
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
    spec:
      containers:
        - name: main
          image: corp/api:7
          resources:
            limits:
              memory: ${memory} # measured
${more}`;

export const RAISE = /Raise the memory/;
